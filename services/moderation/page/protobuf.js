// As much of protobuf as the moderation API uses. Enums are their names, and timestamps and
// durations are milliseconds.

import schema from './schema.js';

const TIMES = ['.google.protobuf.Timestamp', '.google.protobuf.Duration'];
const [VARINT, FIXED64, SIZED, FIXED32] = [0, 1, 2, 5];

/** A message's fields as [number, value] pairs. A value is a BigInt or bytes. */
export function* rawFields(bytes) {
  let at = 0;
  const varint = () => {
    let value = 0n;
    for (let shift = 0n; ; shift += 7n) {
      const byte = bytes[at++] ?? 0;
      value |= BigInt(byte & 0x7f) << shift;
      if (byte < 0x80) return value;
    }
  };
  const take = (length) => bytes.subarray(at, (at += length));
  while (at < bytes.length) {
    const tag = Number(varint());
    const wire = tag & 7;
    const length = { [FIXED64]: 8, [FIXED32]: 4 }[wire];
    yield [tag >> 3, wire === VARINT ? varint() : take(length ?? Number(varint()))];
  }
}

export function decode(type, bytes) {
  const fields = schema[type];
  const message = Object.fromEntries(fields.map((field) => [field.name, unset(field)]));
  for (const [number, raw] of rawFields(bytes)) {
    const field = fields.find((known) => known.number === number);
    if (field?.repeated) message[field.name].push(read(field, raw));
    else if (field) message[field.name] = read(field, raw);
  }
  return TIMES.includes(type) ? message.seconds * 1000 + message.nanos / 1e6 : message;
}

export function encode(type, message) {
  if (TIMES.includes(type)) {
    message = { seconds: Math.floor(message / 1000), nanos: Math.floor(message % 1000) * 1e6 };
  }
  return schema[type].flatMap((field) =>
    [message[field.name] ?? []].flat().flatMap((value) => write(field, value)),
  );
}

function unset(field) {
  if (field.repeated) return [];
  if (field.optional || field.kind === 'TYPE_MESSAGE') return undefined;
  if (field.kind === 'TYPE_ENUM') return schema[field.type][0];
  return { TYPE_STRING: '', TYPE_BOOL: false }[field.kind] ?? 0;
}

function read(field, raw) {
  switch (field.kind) {
    case 'TYPE_MESSAGE':
      return decode(field.type, raw);
    case 'TYPE_STRING':
      return new TextDecoder().decode(raw);
    case 'TYPE_DOUBLE':
      return new DataView(raw.buffer, raw.byteOffset).getFloat64(0, true);
    case 'TYPE_ENUM':
      return schema[field.type][raw] ?? schema[field.type][0];
    case 'TYPE_BOOL':
      return raw !== 0n;
    default:
      return Number(BigInt.asIntN(64, raw));
  }
}

function write(field, value) {
  const tag = (wire) => varint((field.number << 3) | wire);
  const sized = (bytes) => [...tag(SIZED), ...varint(bytes.length), ...bytes];
  switch (field.kind) {
    case 'TYPE_MESSAGE':
      return sized(encode(field.type, value));
    case 'TYPE_STRING':
      return sized(new TextEncoder().encode(value));
    case 'TYPE_ENUM': {
      const [number] = Object.entries(schema[field.type]).find(([, name]) => name === value);
      return [...tag(VARINT), ...varint(number)];
    }
    default:
      return [...tag(VARINT), ...varint(value)];
  }
}

function varint(value) {
  const bytes = [];
  let rest = BigInt.asUintN(64, BigInt(value));
  for (; rest >= 0x80n; rest >>= 7n) bytes.push(Number(rest & 0x7fn) | 0x80);
  return [...bytes, Number(rest)];
}
