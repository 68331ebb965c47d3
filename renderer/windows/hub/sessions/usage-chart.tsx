import { type PointerEvent, type ReactNode, useState } from 'react';
import { t } from '../../../../electron/api/language.ts';
import type { UsagePoint } from '../../../../electron/api/model/session-views.ts';
import { tokenCount } from '../../../../electron/api/wording/words.ts';

/** The drawing's own units; it is stretched to its box. */
const SIZE = 100;

type Measure = 'context' | 'input' | 'output';

interface PlotProps {
  title: string;
  points: UsagePoint[];
  series: [Measure, string][];
  pointed: number | null;
  onPoint: (index: number | null) => void;
}

/** Steps, because a count holds until the next response, and so that a single response shows too. */
function stepsOf(values: number[], top: number): string {
  const width = SIZE / values.length;
  return values
    .map((value, index) => `${index ? 'V' : 'M0 '}${SIZE - (value / top) * SIZE}H${(index + 1) * width}`)
    .join('');
}

function Plot({ title, points, series, pointed, onPoint }: PlotProps): ReactNode {
  const top = Math.max(1, ...series.flatMap(([measure]) => points.map((point) => point[measure])));
  const shown = points[pointed ?? points.length - 1];
  const follow = ({ clientX, currentTarget }: PointerEvent): void => {
    const { left, width } = currentTarget.getBoundingClientRect();
    const index = Math.floor(((clientX - left) / width) * points.length);
    onPoint(Math.max(0, Math.min(index, points.length - 1)));
  };
  return (
    <figure className="plot">
      <figcaption>
        <span className="spacer">{title}</span>
        {series.map(([measure, label]) => (
          <span key={measure} className="plot-key" data-measure={measure}>
            {label} {tokenCount(shown?.[measure] ?? 0)}
          </span>
        ))}
      </figcaption>
      <svg
        role="img"
        aria-label={t('{{title}}, up to {{tokens}} tokens', { title, tokens: tokenCount(top) })}
        viewBox={`0 0 ${SIZE} ${SIZE}`}
        preserveAspectRatio="none"
        onPointerMove={follow}
        onPointerLeave={() => onPoint(null)}
      >
        {series.map(([measure]) => {
          const steps = stepsOf(
            points.map((point) => point[measure]),
            top,
          );
          return (
            <g key={measure} data-measure={measure}>
              <path className="plot-area" d={`${steps}V${SIZE}H0Z`} />
              <path className="plot-line" d={steps} />
            </g>
          );
        })}
        {pointed !== null && (
          <path className="plot-rule" d={`M${((pointed + 0.5) * SIZE) / points.length} 0V${SIZE}`} />
        )}
      </svg>
      <div className="plot-scale">
        <span>{t('Top: {{tokens}}', { tokens: tokenCount(top) })}</span>
        <span>
          {t('Response {{number}} of {{total}}', {
            number: shown?.response ?? 0,
            total: points.at(-1)?.response ?? 0,
          })}
        </span>
      </div>
    </figure>
  );
}

export function UsageChart({ points }: { points: UsagePoint[] }): ReactNode {
  const [pointed, setPointed] = useState<number | null>(null);
  const shared = { points, pointed, onPoint: setPointed };
  const totals: PlotProps['series'] = [
    ['input', t('In')],
    ['output', t('Out')],
  ];
  return (
    <div className="usage-chart">
      <Plot title={t('Context')} series={[['context', '']]} {...shared} />
      <Plot title={t('New tokens')} series={totals} {...shared} />
    </div>
  );
}
