/**
 * The other system, as tools and people see it. Its ledger has an entry for each `request` that reached it and for each
 * `effect` that it had, with the item and the idempotency key.
 */
export function createWorld(stored = [], onEntry = () => {}) {
  const ledger = [...stored];
  const entries = (type) => ledger.filter((entry) => entry.type === type);
  function note(entry) {
    ledger.push(entry);
    onEntry(entry);
  }

  const world = {
    ledger,
    /** What goes wrong at a named point, such as "after rent". With none, everything works. */
    faults: {},
    reach: async (point) => world.faults[point]?.(),
    requests: () => entries("request"),
    effects: () => entries("effect"),

    /** What the call with this key returned, if it had its effect. */
    find(key) {
      const effect = world.effects().find((entry) => entry.key === key);
      return effect && { receipt: `receipt for ${effect.item}` };
    },

    /** Acts each time it is asked, so that a repeat shows, unless it is told to honour the key. */
    async act(item, key, { honourKey = false } = {}) {
      note({ type: "request", item, key });
      await world.reach(`before ${item}`);
      if (!(honourKey && world.find(key))) note({ type: "effect", item, key });
      await world.reach(`after ${item}`);
      return world.find(key);
    },
  };
  return world;
}

/** Someone who approves everything, acts as the host, and settles a doubt by looking its key up in the ledger. */
export async function decide(world, { kind, args, idempotencyKey }) {
  if (kind === "approval") return { type: "approve" };
  if (kind === "external") return { type: "result", result: await world.act(args.item, idempotencyKey) };
  const result = world.find(idempotencyKey);
  return result ? { type: "result", result } : { type: "retry" };
}
