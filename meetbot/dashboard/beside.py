"""The dashboard beside one meeting, for `watch` and `join`."""

import secrets
from collections.abc import Callable

from meetbot.bot import Bot, Origin, Target
from meetbot.dashboard.server import dashboard
from meetbot.meeting import Meeting
from meetbot.service.desk import Desk
from meetbot.service.frontend import Host
from meetbot.service.jobs import Jobs
from meetbot.store.store import Store


async def with_dashboard(
    bot: Bot, target: Target, title: str, show_link: Callable[[str], None]
) -> Meeting:
    with Store(bot.settings) as store:
        desk, jobs, job_id = Desk(bot, store, None), Jobs(store), secrets.token_hex(4)
        async with dashboard(desk, bot.settings):
            assert desk.dashboard_link
            show_link(desk.dashboard_link(Host()))
            jobs.add(job_id, None, title)
            try:
                return await bot.start(target, Origin(job_id))
            finally:
                jobs.change(job_id, ended=True)
