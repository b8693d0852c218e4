// Every value from the server is set as text, never as markup.
const LIVE_EVERY = 1000, WINDOW_SECONDS = 600;
const $ = (selector, root = document) => root.querySelector(selector);
const clock = (t) => new Date(1000 * t).toISOString().slice(t < 3600 ? 14 : 11, 19).replace(/^0/, "");
// Never rounded to none or to all.
const percent = (share) => `${share < 1 ? Math.min(99, Math.max(1, Math.round(100 * share))) : 100}%`;
let running = null, isOffline = false;

function takeToken() {
  if (location.hash) localStorage.token = location.hash.slice(1);
  history.replaceState(null, "", "/");
}

function complain(problem) {
  Object.assign($("#problem"), { textContent: problem, hidden: !problem });
}

async function api(path, method = "GET", body) {
  const headers = { Authorization: `Bearer ${localStorage.token}` };
  const reply = await fetch(`/api/${path}`, { method, headers, body: body && JSON.stringify(body) });
  $("#locked").hidden = reply.status !== 401;
  $("main").hidden = reply.status === 401;
  if (!reply.ok) throw new Error(reply.status === 401 ? "" : (await reply.json()).error);
  return reply;
}

const action = (work) => async (event) => {
  event.preventDefault();
  complain("");
  try {
    await work();
    await refresh();
  } catch (error) {
    complain(error.message);
  }
};

// Elements are kept between refreshes, so that a tap or the focus is not lost.
function showEach(parent, template, items, keyOf, fill) {
  const kept = new Map([...parent.children].map((element) => [element.dataset.key, element]));
  items.forEach((item, place) => {
    const element = kept.get(keyOf(item)) ?? $(template).content.firstElementChild.cloneNode(true);
    kept.delete((element.dataset.key = keyOf(item)));
    fill(element, item);
    if (parent.children[place] !== element) parent.insertBefore(element, parent.children[place]);
  });
  kept.forEach((element) => element.remove());
}

function curve(points) {
  const end = points.at(-1)?.[0];
  return points.map(([t, index], n) => {
    if (index === null) return "";
    return `${n && points[n - 1][1] !== null ? "L" : "M"}${WINDOW_SECONDS + t - end} ${100 - index}h0`;
  }).join("");
}

function fillCard(card, live, addedCommands) {
  const { now } = live;
  $("h2", card).textContent = live.title + (now ? ` · ${clock(now.t)}` : "");
  $(".now", card).hidden = $(".trend", card).hidden = !now;
  $(".index", card).textContent = now?.index == null ? "–" : Math.round(now.index);
  $(".coverage", card).textContent = now ? `${now.gap ? "no index" : `± ${Math.round(now.band)}`}, ${now.coverage}` : "";
  $(".note", card).textContent = (now?.note.replace("!resume", "Resume") ?? live.progress) + (live.snoozed ? " Nudges are snoozed." : "");
  $(".curve", card).setAttribute("d", curve(live.recent));
  const offered = { snooze: now && !live.snoozed, task: now && !live.paused && !live.task, pause: now && !live.paused, resume: live.paused || live.task || live.snoozed || now?.gap === "unannounced", leave: true };
  for (const button of card.querySelectorAll("[data-command]")) {
    const { command } = button.dataset;
    button.hidden = !(live.running && offered[command]);
    button.onclick = action(() => api(`live/${live.id}/commands`, "POST", { command }));
  }
  const form = $(".command", card), field = $("input", form);
  form.hidden = !(live.running && addedCommands.length);
  field.placeholder = addedCommands.join(", ");
  form.onsubmit = action(async () => {
    const reply = await api(`live/${live.id}/commands`, "POST", { command: field.value });
    $(".answer", card).textContent = (await reply.json()).answer;
    form.reset();
  });
  showEach($(".nudges", card), "#nudge", live.nudges.toReversed(), (nudge) => nudge.key, (row, nudge) => {
    $("b", row).textContent = clock(nudge.t);
    $("span", row).textContent = nudge.text;
    for (const button of row.querySelectorAll("button")) {
      const helpful = button.dataset.helpful === "true";
      button.ariaPressed = helpful === nudge.helpful;
      button.onclick = action(() => api(`meetings/${live.id}/ratings`, "POST", { nudge: nudge.key, helpful }));
    }
  });
}

function fillMeeting(row, meeting) {
  const held = new Date(meeting.held).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
  const index = meeting.mean_index === null ? "no index" : `${percent(meeting.measured)} measured, index ${Math.round(meeting.mean_index)}, ${meeting.coverage}`;
  $("b", row).textContent = meeting.title;
  $("p", row).textContent = `${held} · ${clock(meeting.duration)} · ${index}${meeting.partial ? " · partial" : ""}`;
  $(".open", row).onclick = action(async () => {
    const page = await (await api(`meetings/${meeting.id}/report.html`)).blob();
    URL.revokeObjectURL($("dialog a").href);
    Object.assign($("dialog a"), { href: URL.createObjectURL(page), download: `meetbot-${meeting.id}.html` });
    $("iframe").srcdoc = await page.text();
    $("dialog").showModal();
  });
  $(".forget", row).onclick = action(async () => {
    if (!confirm(`Erase ${meeting.title} for good?`)) return;
    await api(`meetings/${meeting.id}`, "DELETE");
    running = null;
  });
}

async function refresh() {
  const { live, can_invite, added_commands } = await (await api("live")).json();
  $("#invite").hidden = !can_invite;
  showEach($("#live"), "#card", live, (one) => one.id, (card, one) => fillCard(card, one, added_commands));
  const ids = live.map((one) => one.id);
  if (running === ids.join()) return;
  const past = (await (await api("meetings")).json()).meetings.filter((one) => !ids.includes(one.id));
  showEach($("#past"), "#meeting", past, (one) => one.id, fillMeeting);
  $("#none").hidden = past.length > 0;
  running = ids.join();
}

async function keepFresh() {
  try {
    if (!document.hidden) await refresh();
    if (isOffline) complain("");
    isOffline = false;
  } catch (error) {
    isOffline = true;
    complain(error instanceof TypeError ? "meetbot cannot be reached, so this page is out of date." : error.message);
  }
  setTimeout(keepFresh, LIVE_EVERY);
}

$("#invite").onsubmit = action(async () => {
  await api("live", "POST", { invitation: $("#invitation").value });
  $("#invite").reset();
});
$("dialog button").onclick = () => $("dialog").close();
addEventListener("hashchange", () => (takeToken(), (running = null)));
takeToken();
keepFresh();
