import { useResource } from "../api/use-resource.js";
import { type Details, outlinePath, type Row } from "./outline.js";
import { useScene } from "./scene.js";

/** A row's details. Those that are cut are left out until they have been read whole, which they are if `isWanted`. */
export function useDetails(row: Row, isWanted = true): { details: Details; isLoading: boolean; error: Error | null } {
  const { id, details, cut, end, wait } = row;
  const { session } = useScene();
  const path = cut && isWanted ? outlinePath(session.id, "details", { row: id }) : undefined;
  const { data, error } = useResource<{ details: Details }>(path, { version: JSON.stringify([cut, end, wait?.end]) });
  const whole = Object.fromEntries(Object.keys(cut ?? {}).map((name) => [name, data?.details[name]]));
  return { details: { ...details, ...whole }, isLoading: path !== undefined && !data, error };
}
