// Edits and plans that models write as Markdown.
import type { PlanStep } from '../../api/model/session.ts';
import { clip, replacementDiff } from './rows.ts';

export interface SearchReplace {
  /** The last line of prose before the block, where Aider names the file. */
  heading: string;
  diff: string;
}

export function searchReplaceBlocks(text: string): SearchReplace[] {
  const blocks: SearchReplace[] = [];
  let heading = '';
  let sides: string[] = [];
  for (const line of text.split(/\r?\n/)) {
    if (/^[<-]{3,} SEARCH>?\s*$/.test(line)) sides = [''];
    else if (sides.length === 1 && /^={3,}\s*$/.test(line)) sides.push('');
    else if (sides.length === 2 && /^[>+]{3,} REPLACE>?\s*$/.test(line)) {
      blocks.push({ heading, diff: replacementDiff(sides[0] ?? '', sides[1] ?? '') });
      sides = [];
    } else if (sides.length) sides.push(`${sides.pop() ?? ''}${line}\n`);
    else if (line.trim() && !line.startsWith('```')) heading = line.trim();
  }
  return blocks;
}

export function joinDiffs(blocks: SearchReplace[]): string {
  return clip(blocks.map(({ diff }) => diff).join('\n@@\n'));
}

export function checklistPlan(markdown: string): PlanStep[] {
  return [...markdown.matchAll(/^[ \t]*[-*] \[([ xX])\] (.+)$/gm)].map(([, mark, text = '']) => ({
    text: text.trim(),
    status: mark === ' ' ? 'pending' : 'done',
  }));
}
