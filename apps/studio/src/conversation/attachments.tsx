import type { Json, MediaPart } from "@nonoka/core";
import type { JSX } from "preact";
import { count } from "../text/figures.js";
import { plain } from "../text/plain.js";
import { StoredImage } from "./stored-image.js";

export function Attachments({ media = [] }: { media: Json | undefined }): JSX.Element {
  return (
    <>
      {(media as unknown as MediaPart[]).map((part, index) => (
        <Attachment key={index} part={part} />
      ))}
    </>
  );
}

/** A picture that the session holds is shown. Anything else is only named: no address is ever loaded. */
function Attachment({ part: { mediaType, data, stored, url, filename } }: { part: MediaPart }): JSX.Element {
  const isPicture = /^image\/(png|jpeg|gif|webp)$/.test(mediaType);
  const alt = plain(filename ?? "Attached");
  if (isPicture && data) return <img class="attachment" alt={alt} src={`data:${mediaType};base64,${data}`} />;
  if (isPicture && stored) return <StoredImage id={stored.id} mediaType={mediaType} alt={alt} />;
  return (
    <span class="tag">
      {plain(filename ?? url ?? mediaType)}
      {stored && ` · ${count(stored.bytes)} bytes`}
    </span>
  );
}
