"""The real service, on a thread of its own."""

import asyncio
import threading

from bot.service.runner import Service
from reflection.store.database import Database


class RunningService:
    """Each test that uses it also checks that the database is never touched from the event loop."""

    def __init__(self, world, monkeypatch):
        self.world, self.thread, self.queries_on_the_loop = world, None, []
        run = Database.run

        def watched(store, sql, *values):
            if threading.current_thread() is self.thread:
                self.queries_on_the_loop.append(sql)
            return run(store, sql, *values)

        monkeypatch.setattr(Database, "run", watched)

    def start(self):
        runner = asyncio.Runner(loop_factory=asyncio.new_event_loop)
        self.service = Service(self.world.engine, self.world.config, runner.get_loop())

        def serve():
            with runner:
                runner.run(self.service.serve())

        self.thread = threading.Thread(target=serve)
        self.thread.start()
        return self

    def ask_to_stop(self):
        self.service.loop.call_soon_threadsafe(self.service.stopping.set)

    def stop(self):
        if self.thread:
            self.ask_to_stop()
            self.thread.join()
            self.thread = None
        assert not self.queries_on_the_loop
