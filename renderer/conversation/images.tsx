import { type ReactNode, useState } from 'react';
import { t } from '../../electron/api/language.ts';
import type { Image } from '../../electron/api/model/session.ts';
import { imageUrl, isImageType } from '../input/attachments.tsx';

function Picture({ image }: { image: Image }): ReactNode {
  const [enlarged, setEnlarged] = useState(false);
  if (!image.data)
    return <span className="muted">{t('An image far back in a very long session was left out.')}</span>;
  return (
    <button type="button" className="picture" aria-pressed={enlarged} onClick={() => setEnlarged(!enlarged)}>
      <img src={imageUrl(image)} alt={t('Attached image')} />
    </button>
  );
}

export function Images({ images = [] }: { images?: Image[] }): ReactNode {
  const shown = images.filter(({ mimeType }) => isImageType(mimeType));
  return (
    shown.length > 0 && (
      <div className="pictures">
        {shown.map((image, index) => (
          <Picture key={index} image={image} />
        ))}
      </div>
    )
  );
}
