import type { ContentPart } from "@nonoka/core";
import type { JSX } from "preact";
import { plain } from "../text/plain.js";

/** A picture that the journal holds is shown. Anything else is only named: no address is ever loaded. */
export function Attachments({ parts }: { parts: string | readonly ContentPart[] | undefined }): JSX.Element {
  const media = typeof parts === "object" ? parts.filter((part) => part.type !== "text") : [];
  return (
    <>
      {media.map(({ mediaType, data, url, filename }, index) =>
        data && /^image\/(png|jpeg|gif|webp)$/.test(mediaType) ? (
          <img
            key={index}
            class="attachment"
            alt={plain(filename ?? "Attached")}
            src={`data:${mediaType};base64,${data}`}
          />
        ) : (
          <span key={index} class="tag">
            {plain(filename ?? url ?? mediaType)}
          </span>
        ),
      )}
    </>
  );
}
