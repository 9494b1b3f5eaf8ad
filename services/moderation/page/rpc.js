// ModerationService by gRPC-Web, on the page's own origin.

import { decode, encode, rawFields } from './protobuf.js';
import { language, say } from './words.js';

const UNAVAILABLE = 14;
const UNAUTHENTICATED = 16;
const TRAILERS = 0x80;
const CALL_LIMIT_MS = 20_000;

/** A call that failed. Its message is for the moderator. */
export class Refusal extends Error {
  constructor(code, message) {
    super(message);
    this.code = code;
  }
}

/** The token lasts as long as the tab, and is never a cookie. */
export const session = {
  token: sessionStorage.getItem('token') ?? '',
  onExpired() {},

  keep(token) {
    this.token = token;
    sessionStorage.setItem('token', token);
  },

  /** Only for what to show: the server checks the token itself. */
  get claims() {
    return JSON.parse(text(base64(this.token.split('.')[1])));
  },
};

export async function call(method, request = {}) {
  let answer;
  for await (answer of stream(method, request, AbortSignal.timeout(CALL_LIMIT_MS)));
  return answer;
}

export async function* stream(method, request, signal) {
  try {
    const response = await post(method, encode(`.hoshi.v1.${method}Request`, request), signal);
    let status = response.headers;
    for await (const [flags, bytes] of frames(response.body)) {
      if (flags & TRAILERS) status = trailers(bytes);
      else yield decode(`.hoshi.v1.${method}Response`, bytes);
    }
    if (status.get('grpc-status') !== '0') throw refusal(status);
  } catch (error) {
    if (error.code === UNAUTHENTICATED) session.onExpired(error);
    throw error instanceof Refusal ? error : new Refusal(UNAVAILABLE, say('offline'));
  }
}

export function requestId() {
  return crypto.getRandomValues(new Uint32Array(4)).join('-');
}

function post(method, message, signal) {
  const body = new Uint8Array(5 + message.length);
  new DataView(body.buffer).setUint32(1, message.length);
  body.set(message, 5);
  const headers = {
    'content-type': 'application/grpc-web+proto',
    'accept-language': language(),
    authorization: `Bearer ${session.token}`,
  };
  return fetch(`/hoshi.v1.ModerationService/${method}`, { method: 'POST', headers, body, signal });
}

async function* frames(body) {
  const reader = body.getReader();
  let held = new Uint8Array();
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    const joined = new Uint8Array(held.length + chunk.value.length);
    joined.set(held);
    joined.set(chunk.value, held.length);
    for (held = joined; held.length >= 5;) {
      const end = 5 + new DataView(held.buffer, held.byteOffset).getUint32(1);
      if (held.length < end) break;
      yield [held[0], held.subarray(5, end)];
      held = held.subarray(end);
    }
  }
}

function trailers(bytes) {
  return new Map(
    text(bytes)
      .split('\r\n')
      .map((line) => line.split(/:\s*(.*)/, 2)),
  );
}

/** Takes the words from the google.rpc.LocalizedMessage among the status's details. */
function refusal(status) {
  const field = (bytes, wanted) => [...rawFields(bytes)].filter(([number]) => number === wanted);
  const first = (bytes, wanted) => field(bytes, wanted)[0]?.[1];
  const details = field(base64(status.get('grpc-status-details-bin') ?? ''), 3);
  const localized = details.find(([, any]) => text(first(any, 1)).endsWith('LocalizedMessage'));
  const words = localized ? text(first(first(localized[1], 2), 2)) : say('offline');
  return new Refusal(Number(status.get('grpc-status') ?? UNAVAILABLE), words);
}

function base64(encoded) {
  const plain = atob(encoded.replaceAll('-', '+').replaceAll('_', '/'));
  return Uint8Array.from(plain, (letter) => letter.charCodeAt(0));
}

function text(bytes) {
  return new TextDecoder().decode(bytes);
}
