// Plays one side of a game at random, through any break in the connection.
// Usage: HOSHI_TOKEN=... node dist/play.js GAME_ID. docs/clients.md has the steps.

import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

import * as grpc from "@grpc/grpc-js";
import { loadSync } from "@grpc/proto-loader";

import type { Game__Output as Game } from "./generated/hoshi/v1/Game";
import type { Move } from "./generated/hoshi/v1/Move";
import type { WatchGameResponse__Output as Message } from "./generated/hoshi/v1/WatchGameResponse";
import type { ProtoGrpcType as MatchProtos } from "./generated/match";
import type { ProtoGrpcType as PlayerProtos } from "./generated/player";

const LAST_MOVE = 30;
const THINKING_MS = 100;
const ILLEGAL = ["OCCUPIED", "SUICIDE", "KO", "SUPERKO"];
// The game has moved on, and the stream is about to say how.
const OVERTAKEN = ["WRONG_MOVE_NUMBER", "STALE_POSITION", "STALE_REVISION", "WRONG_PHASE", "GAME_OVER"];

const protos = loadSync(["hoshi/v1/match.proto", "hoshi/v1/player.proto"], {
  includeDirs: [path.join(__dirname, "../../../proto")],
  enums: String,
  defaults: true,
});
const { v1 } = (grpc.loadPackageDefinition(protos) as unknown as MatchProtos & PlayerProtos).hoshi;
const connection = [
  process.env.HOSHI_SERVER ?? "127.0.0.1:50051",
  grpc.credentials.createInsecure(),
  // By default gRPC waits up to two minutes between attempts, and a game waits only one.
  { "grpc.max_reconnect_backoff_ms": 1000, "grpc.keepalive_time_ms": 10_000 },
] as const;
const matches = new v1.MatchService(...connection);
const players = new v1.PlayerService(...connection);
const auth = new grpc.Metadata();
auth.set("authorization", `Bearer ${process.env.HOSHI_TOKEN ?? ""}`);

/** Such as "KO". Empty if the error is not a refusal of Hoshi's. */
function reason(error: unknown): string {
  const { metadata } = error as Partial<grpc.ServiceError>;
  return metadata?.get("hoshi-reason")[0]?.toString() ?? "";
}

function isPassing(error: unknown): boolean {
  const { code } = error as Partial<grpc.ServiceError>;
  const broken = code === grpc.status.UNAVAILABLE || code === grpc.status.CANCELLED;
  return broken || ["CONTENDED", "OVERLOADED", "RATE_LIMITED"].includes(reason(error));
}

/** The same request again is safe, even if the first one landed. */
async function retry<T>(call: (done: grpc.requestCallback<T>) => void): Promise<T> {
  const giveUp = performance.now() + 60_000;
  for (;;) {
    try {
      return await new Promise<T>((resolve, reject) => {
        call((error, answer) => (error ? reject(error) : resolve(answer as T)));
      });
    } catch (error) {
      if (!isPassing(error) || performance.now() > giveUp) throw error;
    }
    await sleep(200);
  }
}

/** Every message once. The open stream is also the player's presence. */
async function* watch(gameId: string): AsyncGenerator<Message> {
  let cursor = "";
  for (;;) {
    const stream = matches.watchGame({ gameId, cursor }, auth);
    try {
      for await (const message of stream as AsyncIterable<Message>) {
        cursor = message.cursor;
        yield message;
      }
    } catch (error) {
      if (!isPassing(error)) throw error;
    } finally {
      stream.on("error", () => undefined).cancel();
    }
    console.log("reconnecting");
    await sleep(500);
  }
}

/** The game after each change, as far as this player needs to know it. */
async function* follow(gameId: string): AsyncGenerator<Game> {
  let game: Game | undefined;
  for await (const { snapshot, event } of watch(gameId)) {
    game = snapshot ?? game;
    if (game && event) {
      const { phase, positionId, clock, moved, undone, scoring, finished } = event;
      game = { ...game, phase, positionId, clock };
      game.moveCount = moved?.moveNumber ?? undone?.moveCount ?? game.moveCount;
      game.scoring = scoring ?? game.scoring;
      game.result = finished ?? game.result;
      if (moved) console.log("move", game.moveCount);
    }
    if (game) yield game;
  }
}

async function takeTurn({ id: gameId, settings, moveCount, positionId }: Game): Promise<void> {
  await sleep(THINKING_MS);
  const { width = 0, height = 0 } = settings?.boardSize ?? {};
  const moves: Move[] = [];
  for (let index = 0; index < width * height && moveCount < LAST_MOVE; index++) {
    const point = { x: index % width, y: Math.floor(index / width) };
    moves.splice(Math.floor(Math.random() * (index + 1)), 0, { point });
  }
  for (const nextMove of [...moves, { passTurn: {} }]) {
    const request = { gameId, moveNumber: moveCount + 1, positionId, nextMove, confirm: true };
    try {
      await retry((done) => matches.playMove(request, auth, done));
      return;
    } catch (error) {
      if (!ILLEGAL.includes(reason(error))) throw error;
    }
  }
}

async function main(gameId: string): Promise<void> {
  type Profile = { player: { id: string } | null };
  const me = (await retry<Profile>((done) => players.getPlayer({}, auth, done))).player?.id;
  let answered = "";
  for await (const game of follow(gameId)) {
    const { phase, scoring } = game;
    if (phase === "PHASE_FINISHED") {
      console.log("result", game.result?.text);
      return;
    }
    // Chat and presence are events too, and must not be answered with a second move.
    const question = [game.positionId, scoring?.revision, !scoring?.proposal].join();
    if (question === answered) continue;
    answered = question;
    try {
      if (game.clock?.turn === (game.black === me ? "COLOR_BLACK" : "COLOR_WHITE")) {
        await takeTurn(game);
      } else if (phase === "PHASE_SCORING" && scoring?.proposal) {
        const request = { gameId, revision: scoring.revision };
        await retry((done) => matches.acceptScore(request, auth, done));
      }
    } catch (error) {
      if (!OVERTAKEN.includes(reason(error))) throw error;
    }
  }
}

void main(process.argv[2]);
