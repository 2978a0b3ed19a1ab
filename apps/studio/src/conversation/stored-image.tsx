import { messageOf } from "@nonoka/core/internal";
import type { JSX } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { getBytes, sessionPath } from "../api/client.js";
import { useScene } from "../session/scene.js";
import { Failure } from "../shell/states.js";

interface StoredImageProps {
  id: string;
  mediaType: string;
  alt: string;
}

/** A picture that is kept beside the journal. The page holds it only while it is in view: there may be hundreds. */
export function StoredImage({ id, mediaType, alt }: StoredImageProps): JSX.Element {
  const path = sessionPath(useScene().session.id, `media/${encodeURIComponent(id)}`);
  const frame = useRef<HTMLDivElement>(null);
  const [isInView, setInView] = useState(false);
  const [{ src, error }, setLoaded] = useState<{ src?: string; error?: string }>({});

  useEffect(() => {
    const observer = new IntersectionObserver((entries) => setInView(entries.at(-1)?.isIntersecting ?? false));
    if (frame.current) observer.observe(frame.current);
    return () => observer.disconnect();
  }, []);

  useEffect(() => {
    if (!isInView) return;
    const left = new AbortController();
    void getBytes(path, left.signal)
      .then((bytes) => dataUrlOf(bytes, mediaType))
      .then(
        (src) => ({ src }),
        (error) => ({ error: messageOf(error) }),
      )
      .then((loaded) => left.signal.aborted || setLoaded(loaded));
    return () => {
      left.abort();
      setLoaded({});
    };
  }, [path, mediaType, isInView]);

  return (
    <div ref={frame} class="stored-image">
      {src && <img class="attachment" alt={alt} src={src} />}
      {!src && !error && <span class="dim">Loading {alt}…</span>}
      <Failure error={error} />
    </div>
  );
}

/** An `img` cannot send the token itself, and the content security policy allows no `blob:` address. */
function dataUrlOf(bytes: Blob, type: string): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result));
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(new Blob([bytes], { type }));
  });
}
