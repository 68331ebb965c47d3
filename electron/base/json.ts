// Agents' records are untrusted: these narrow a value of any shape without throwing.

export type JsonObject = Record<string, unknown>;

export function isObject(value: unknown): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

export function asObject(value: unknown): JsonObject {
  return isObject(value) ? value : {};
}

export function asObjects(value: unknown): JsonObject[] {
  return Array.isArray(value) ? value.filter(isObject) : [];
}

export function asString(value: unknown): string | undefined {
  return typeof value === 'string' ? value : undefined;
}

export function asNumber(value: unknown): number | undefined {
  return typeof value === 'number' && Number.isFinite(value) ? value : undefined;
}

/** Epoch milliseconds from an ISO string or from epoch milliseconds. */
export function asTime(value: unknown): number | null {
  if (typeof value !== 'string' && typeof value !== 'number') return null;
  const time = typeof value === 'string' ? Date.parse(value) : new Date(value).getTime();
  return Number.isNaN(time) ? null : time;
}

/** `trim` also takes off a byte-order mark and a carriage return. */
export function parseObject(text: string): JsonObject | undefined {
  const trimmed = text.trim();
  // A failed parse is dear.
  if (!trimmed.startsWith('{')) return undefined;
  try {
    return JSON.parse(trimmed) as JsonObject;
  } catch {
    return undefined;
  }
}
