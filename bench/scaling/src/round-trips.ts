// The commands that a turn sends to Redis, counted at the client. Each is at most one round trip.
import { redisStore } from "@nonoka/store-redis";
import { Redis } from "ioredis";
import { withStorage } from "./harness.js";
import { runTurns } from "./workload.js";

await withStorage(async (_, url) => {
  if (!url) return;
  const client = new Redis(url);
  const send = client.sendCommand.bind(client);
  let commands = 0;
  client.sendCommand = (...args) => {
    commands++;
    return send(...args);
  };
  async function count(turns: number): Promise<number> {
    const before = commands;
    // The check of the settings is made once for each connection, and is no part of a run.
    await (await runTurns(redisStore({ client, assumeDurable: true }), 1, turns)).close();
    return commands - before;
  }

  await count(1);
  const [short, long] = [await count(1), await count(201)];
  const perTurn = (long - short) / 200;
  console.log(
    `Redis commands: ${perTurn.toFixed(2)} per one-tool turn, and ${(short - perTurn).toFixed(0)} more per run.`,
  );
  client.disconnect();
});
