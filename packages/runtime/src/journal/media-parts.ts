import type { ContentPart, JournalRecord, MediaPart, Message, ToolOutput } from "@nonoka/core";

// Where a record can have images and files. Nothing is changed in place, and what has none is given back as it is.

export type MediaChange = (part: MediaPart) => MediaPart;

/** Base64 up to this length stays in its record. */
const MAX_INLINE = 16 * 1024;

export function isLarge(part: MediaPart): part is MediaPart & { data: string } {
  return (part.data?.length ?? 0) > MAX_INLINE;
}

export function mapRecordMedia(record: JournalRecord, change: MediaChange): JournalRecord {
  if (record.type === "tool_finished" || record.type === "run_ended") return mapOutputMedia(record, change);
  if (record.type === "run_started" && Array.isArray(record.prompt?.content))
    return { ...record, prompt: mapMessageMedia(record.prompt, change) };
  if (record.type === "message_received") return { ...record, message: mapMessageMedia(record.message, change) };
  if (record.type === "messages_delivered") {
    const messages = record.messages.map((sent) => ({ ...sent, message: mapMessageMedia(sent.message, change) }));
    return { ...record, messages };
  }
  if (record.type === "decisions_received") {
    const decisions = record.decisions.map((each) =>
      each.result ? { ...each, result: mapOutputMedia(each.result, change) } : each,
    );
    return { ...record, decisions };
  }
  if (record.type !== "context_compacted" && record.type !== "history_rewound") return record;
  return {
    ...record,
    pieces: record.pieces.map((piece) => ("role" in piece ? mapMessageMedia(piece, change) : piece)),
  };
}

function mapOutputMedia<Holder extends { output?: ToolOutput | undefined }>(
  holder: Holder,
  change: MediaChange,
): Holder {
  const { output } = holder;
  return output?.media ? { ...holder, output: { ...output, media: output.media.map(change) } } : holder;
}

export function mapMessageMedia<Kind extends Message>(message: Kind, change: MediaChange): Kind {
  if (message.role === "assistant" || typeof message.content === "string") return message;
  const content = message.content.map((part): ContentPart => (part.type === "text" ? part : change(part)));
  return { ...message, content };
}

/** The parts that a mapping comes across. */
export function partsMetBy(map: (change: MediaChange) => unknown): MediaPart[] {
  const parts: MediaPart[] = [];
  map((part) => {
    parts.push(part);
    return part;
  });
  return parts;
}
