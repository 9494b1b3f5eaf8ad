"""Plays one side of a game at random, through any break in the connection.

Usage: HOSHI_TOKEN=... python play.py GAME_ID. docs/clients.md has the steps.
"""

import os
import random
import sys
import time
from collections.abc import Callable, Iterator
from typing import TypeVar

import grpc

from hoshi.v1 import match_pb2 as match
from hoshi.v1.board_pb2 import COLOR_BLACK, COLOR_WHITE, Move, Pass, Point
from hoshi.v1.game_pb2 import PHASE_FINISHED, PHASE_SCORING, Game
from hoshi.v1.match_pb2_grpc import MatchServiceStub
from hoshi.v1.player_pb2 import GetPlayerRequest
from hoshi.v1.player_pb2_grpc import PlayerServiceStub

LAST_MOVE = 30
THINKING_SECONDS = 0.1
ILLEGAL = {"OCCUPIED", "SUICIDE", "KO", "SUPERKO"}
# The game has moved on, and the stream is about to say how.
OVERTAKEN = {"WRONG_MOVE_NUMBER", "STALE_POSITION", "STALE_REVISION", "WRONG_PHASE", "GAME_OVER"}

T = TypeVar("T")

auth = (("authorization", f"Bearer {os.environ['HOSHI_TOKEN']}"),)
channel = grpc.insecure_channel(
    os.environ.get("HOSHI_SERVER", "127.0.0.1:50051"),
    # By default gRPC waits up to two minutes between attempts, and a game waits only one.
    [("grpc.max_reconnect_backoff_ms", 1000), ("grpc.keepalive_time_ms", 10_000)],
)
matches = MatchServiceStub(channel)


def reason(error: grpc.RpcError) -> str:
    """Such as "KO". Empty if the error is not a refusal of Hoshi's."""
    trailers = error.trailing_metadata() or ()
    return next((str(item.value) for item in trailers if item.key == "hoshi-reason"), "")


def is_passing(error: grpc.RpcError) -> bool:
    broken = {grpc.StatusCode.UNAVAILABLE, grpc.StatusCode.CANCELLED}
    return error.code() in broken or reason(error) in {"CONTENDED", "OVERLOADED", "RATE_LIMITED"}


def retry(call: Callable[..., T], request: object) -> T:
    """The same request again is safe, even if the first one landed."""
    give_up = time.monotonic() + 60
    while True:
        try:
            return call(request, metadata=auth)
        except grpc.RpcError as error:
            if not is_passing(error) or time.monotonic() > give_up:
                raise
        time.sleep(0.2)


def watch(game_id: str) -> Iterator[match.WatchGameResponse]:
    """Every message once. The open stream is also the player's presence."""
    request = match.WatchGameRequest(game_id=game_id)
    while True:
        try:
            for message in matches.WatchGame(request, metadata=auth):
                request.cursor = message.cursor
                yield message
        except grpc.RpcError as error:
            if not is_passing(error):
                raise
        print("reconnecting", flush=True)
        time.sleep(0.5)


def follow(game_id: str) -> Iterator[Game]:
    """The game after each change, as far as this player needs to know it."""
    game = Game()
    for message in watch(game_id):
        if message.HasField("snapshot"):
            game = message.snapshot
        elif message.HasField("event"):
            event = message.event
            game.phase, game.position_id = event.phase, event.position_id
            game.clock.CopyFrom(event.clock)
            match event.WhichOneof("kind"):
                case "moved":
                    game.move_count = event.moved.move_number
                    print("move", game.move_count, flush=True)
                case "undone":
                    game.move_count = event.undone.move_count
                case "scoring":
                    game.scoring.CopyFrom(event.scoring)
                case "finished":
                    game.result.CopyFrom(event.finished)
        yield game


def take_turn(game: Game) -> None:
    time.sleep(THINKING_SECONDS)
    size = game.settings.board_size
    moves = [Move(point=Point(x=x, y=y)) for x in range(size.width) for y in range(size.height)]
    random.shuffle(moves)
    for move in [*(moves if game.move_count < LAST_MOVE else []), Move(pass_turn=Pass())]:
        request = match.PlayMoveRequest(
            game_id=game.id,
            move_number=game.move_count + 1,
            position_id=game.position_id,
            next_move=move,
            confirm=True,
        )
        try:
            retry(matches.PlayMove, request)
            return
        except grpc.RpcError as error:
            if reason(error) not in ILLEGAL:
                raise


def main(game_id: str) -> None:
    me = retry(PlayerServiceStub(channel).GetPlayer, GetPlayerRequest()).player.id
    answered = None
    for game in follow(game_id):
        if game.phase == PHASE_FINISHED:
            print("result", game.result.text)
            return
        # Chat and presence are events too, and must not be answered with a second move.
        question = (game.position_id, game.scoring.revision, game.scoring.HasField("proposal"))
        if question == answered:
            continue
        answered = question
        try:
            if game.clock.turn == (COLOR_BLACK if game.black == me else COLOR_WHITE):
                take_turn(game)
            elif game.phase == PHASE_SCORING and game.scoring.HasField("proposal"):
                accept = match.AcceptScoreRequest(game_id=game.id, revision=game.scoring.revision)
                retry(matches.AcceptScore, accept)
        except grpc.RpcError as error:
            if reason(error) not in OVERTAKEN:
                raise


if __name__ == "__main__":
    main(sys.argv[1])
