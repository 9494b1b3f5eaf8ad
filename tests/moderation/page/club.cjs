// A `hoshi dev` on loopback, and the players' side of it.

const { execFileSync, spawn } = require('node:child_process');
const { once } = require('node:events');

/** The developer's own settings must not reach the club under test. */
const env = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => !/^(HOSHI|OTEL)_/.test(name)),
);

/** A game of 9x9. Black's third move captures a stone in the corner. */
const MOVES = 'hi ii gf ce ih cg ee dc fc eb fb dh eg de ed dd eh df ef ec fa ea gd di'
  .split(' ')
  .map((name) => ({ x: name.charCodeAt(0) - 97, y: name.charCodeAt(1) - 97 }));

class Club {
  #process;

  /** `caller` is a page of its own, from which players' calls are made with the page's codec. */
  constructor(folder, caller) {
    [this.folder, this.caller, this.address] = [folder, caller, '127.0.0.1:0'];
  }

  async start(...flags) {
    const ports = ['--listen', this.address, '--admin-listen', '127.0.0.1:0'];
    const args = ['dev', '--data-dir', this.folder, '--log', 'error', ...ports, ...flags];
    this.#process = spawn(process.env.HOSHI, args, { env, stdio: ['ignore', 'pipe', 'inherit'] });
    const [greeting] = await once(this.#process.stdout, 'data', {
      signal: AbortSignal.timeout(60_000),
    });
    this.address = /open at (\S+)\./.exec(greeting)[1];
    this.page = `http://${this.address}/moderation`;
    await this.caller.goto(this.page);
  }

  async stop() {
    if (this.#process?.kill()) await once(this.#process, 'exit');
  }

  token(name, role = 'player') {
    const args = ['token', name, '--role', role, '--data-dir', this.folder];
    return execFileSync(process.env.HOSHI, args, { env, encoding: 'utf8' }).trim();
  }

  /** Calls an RPC, such as "MatchService/Resign", as a backend acting for `player`. */
  call(player, rpc, request) {
    this.backend ??= this.token('app', 'backend');
    const send = async ([token, player, rpc, request]) => {
      const { encode, decode } = await import('/moderation/protobuf.js');
      const type = `.hoshi.v1.${rpc.split('/')[1]}`;
      const message = encode(`${type}Request`, request);
      const response = await fetch(`/hoshi.v1.${rpc}`, {
        method: 'POST',
        headers: {
          'content-type': 'application/grpc-web',
          authorization: `Bearer ${token}`,
          'hoshi-player': player,
        },
        body: new Uint8Array([0, 0, 0, message.length >> 8, message.length & 255, ...message]),
      });
      if (response.headers.has('grpc-status'))
        throw new Error(`${rpc}: ${response.headers.get('grpc-message')}`);
      const body = await response.arrayBuffer();
      return decode(`${type}Response`, new Uint8Array(body, 5, new DataView(body).getUint32(1)));
    };
    return this.caller.evaluate(send, [this.backend, player, rpc, request]);
  }

  /** The reporter plays White and resigns. `chat` is said in turn, the accused first. */
  async complain(reporter, accused, category, text, { chat = [], afterword } = {}) {
    const players = [accused, reporter];
    const settings = { boardSize: { width: 9, height: 9 } };
    const { game } = await this.call(accused, 'MatchService/CreateGame', {
      black: accused,
      white: reporter,
      settings,
    });
    const gameId = game.id;
    for (const [index, point] of MOVES.entries()) {
      const move = { gameId, moveNumber: index + 1, nextMove: { point } };
      await this.call(players[index % 2], 'MatchService/PlayMove', move);
    }
    for (const [index, said] of chat.entries()) {
      await this.call(players[index % 2], 'MatchService/SendChatMessage', { gameId, text: said });
    }
    await this.call(reporter, 'MatchService/Resign', { gameId });
    if (afterword)
      await this.call(accused, 'PlayerService/SendAfterword', { gameId, text: afterword });
    const filing = { gameId, category: `COMPLAINT_CATEGORY_${category}`, text };
    return (await this.call(reporter, 'ComplaintService/FileComplaint', filing)).complaint.id;
  }
}

module.exports = { Club };
