import { Pencil, X } from 'lucide-react';
import { type ReactNode, useEffect, useEffectEvent, useState } from 'react';
import { create } from 'zustand';
import { Refusal, t } from '../../electron/api/language.ts';
import type { UnsentPlace } from '../../electron/api/methods/unsent.ts';
import { IMAGE_TYPES, MAX_IMAGE_BYTES } from '../../electron/api/model/limits.ts';
import type { Image } from '../../electron/api/model/session.ts';
import { bridge, call, desk } from '../host/bridge.ts';
import { useCall } from '../host/use-call.ts';
import { BareButton, IconButton } from '../ui/controls.tsx';
import { showOutcome } from '../ui/flash.tsx';
import { dropUnsent } from './use-unsent.ts';
import './attachments.css';

type ImageType = (typeof IMAGE_TYPES)[number];

export function isImageType(mimeType: string): mimeType is ImageType {
  return (IMAGE_TYPES as readonly string[]).includes(mimeType);
}

export function imageUrl({ mimeType, data }: Image): string {
  return `data:${mimeType};base64,${data}`;
}

/** Stores an image with the host, and returns its id. */
export async function storeImage(blob: Blob): Promise<string> {
  if (blob.size > MAX_IMAGE_BYTES)
    throw new Refusal('An image can be at most {{size}} MB.', { size: MAX_IMAGE_BYTES / 2 ** 20 });
  const reader = new FileReader();
  const url = await new Promise<string>((resolve, reject) => {
    reader.onload = () => resolve(reader.result as string);
    reader.onerror = () => reject(reader.error ?? new Error());
    reader.readAsDataURL(blob);
  });
  return call('addImage', { mimeType: blob.type as ImageType, data: url.slice(url.indexOf(',') + 1) });
}

export function useStoredImage(imageId: string): string | undefined {
  const [url, setUrl] = useState<string>();
  useEffect(
    () => showOutcome(call('image', { imageId }).then((image) => setUrl(imageUrl(image)))),
    [imageId],
  );
  return url;
}

/** Given as a function, because the images may change while one is being drawn on. */
type ChangeImages = (change: (images: string[]) => string[]) => void;

/** Where the marks on an image are kept until it is replaced or removed. */
export function sketchPlace(imageId: string): UnsentPlace {
  return { field: `sketch ${imageId}`, imageId };
}

/** The sketches that have ended, and how many of them the draft has taken in. */
const useSketched = create<{ ended: { imageId: string; drawn: string | null }[]; taken: number }>(() => ({
  ended: [],
  taken: 0,
}));
bridge.listen(
  (event) => event.type === 'sketched' && useSketched.setState(({ ended }) => ({ ended: [...ended, event] })),
);

function Thumbnail({ imageId, onChange }: { imageId: string; onChange: ChangeImages }): ReactNode {
  const url = useStoredImage(imageId);
  const { field } = sketchPlace(imageId);
  const ended = useSketched((state) => state.ended);
  const isUnfinished = !!useCall('keptValue', { field }, ended).value;
  const remove = (): void => {
    onChange((images) => images.filter((each) => each !== imageId));
    dropUnsent(field);
  };
  return (
    <li className="thumbnail">
      <BareButton
        title={isUnfinished ? t('Finish the drawing') : t('Draw on the image, or crop it')}
        onClick={() => showOutcome(desk('sketch', { imageId }))}
      >
        <img src={url} alt={isUnfinished ? t('Finish the drawing') : t('Draw on the image')} />
        {isUnfinished && <Pencil className="unfinished" size={18} aria-hidden />}
      </BareButton>
      <IconButton icon={X} label={t('Remove image')} onClick={remove} />
    </li>
  );
}

export function Attachments({ images, onChange }: { images: string[]; onChange: ChangeImages }): ReactNode {
  const takeDrawings = useEffectEvent(() => {
    const { ended, taken } = useSketched.getState();
    useSketched.setState({ taken: ended.length });
    for (const { imageId, drawn } of ended.slice(taken)) {
      if (!drawn) continue;
      // The original may have been sent meanwhile.
      onChange((now) => (now.includes(imageId) ? now.with(now.indexOf(imageId), drawn) : [...now, drawn]));
      dropUnsent(sketchPlace(imageId).field);
    }
  });
  const endedCount = useSketched(({ ended }) => ended.length);
  useEffect(() => takeDrawings(), [endedCount]);
  if (images.length === 0) return null;
  return (
    <ul className="attachments">
      {images.map((imageId) => (
        <Thumbnail key={imageId} imageId={imageId} onChange={onChange} />
      ))}
    </ul>
  );
}
