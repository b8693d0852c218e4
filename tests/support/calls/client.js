// What both web clients' stand-ins share: the room's state, and its reels sent over real WebRTC.
const WIDTH = 320, HEIGHT = 180;
const $ = (selector) => document.querySelector(selector);
const post = (path, body) => fetch(path, { method: "POST", body: JSON.stringify(body), keepalive: true });
const tell = (kind, more = {}) => post("/event", { kind, ...more });
const copy = (id) => document.getElementById(id).content.firstElementChild.cloneNode(true);
const feeds = new Map(), reels = new Map();
let state, botName = null, chatShown = null, hasLeft = false;

async function connect(track, video) {
  const sender = new RTCPeerConnection(), receiver = new RTCPeerConnection();
  for (const [from, to] of [[sender, receiver], [receiver, sender]]) {
    from.onicecandidate = ({ candidate }) => candidate?.address === "127.0.0.1" && to.addIceCandidate(candidate);
  }
  const bare = ({ localDescription: { type, sdp } }) => ({ type, sdp: sdp.replace(/a=candidate.*\r\n/g, "") });
  receiver.ontrack = (event) => (video.srcObject = new MediaStream([event.track]));
  track.contentHint = "detail"; // keeps the size under load
  sender.addTrack(track);
  await sender.setLocalDescription();
  await receiver.setRemoteDescription(bare(sender));
  await receiver.setLocalDescription();
  await sender.setRemoteDescription(bare(receiver));
  return [sender, receiver];
}

async function feedOf(guest) {
  if (!reels.has(guest.reel)) {
    reels.set(guest.reel, await createImageBitmap(await (await fetch(`/reel/${guest.reel}/jpeg`)).blob()));
  }
  if (!feeds.has(guest.id)) {
    const canvas = Object.assign(document.createElement("canvas"), { width: WIDTH, height: HEIGHT });
    const video = Object.assign(document.createElement("video"), { autoplay: true, muted: true });
    const feed = { video, context: canvas.getContext("2d", { alpha: false }), step: 0 };
    feeds.set(guest.id, feed);
    feed.peers = await connect(canvas.captureStream().getVideoTracks()[0], video);
  }
  return Object.assign(feeds.get(guest.id), { reel: reels.get(guest.reel) });
}

function roll() {
  for (const feed of state?.frames_flow ? feeds.values() : []) {
    if (!feed.reel || !feed.video.isConnected) continue;
    const last = feed.reel.height / HEIGHT - 1, step = feed.step++ % (2 * last);
    feed.context.drawImage(feed.reel, 0, -HEIGHT * Math.min(step, 2 * last - step));
  }
  setTimeout(roll, 1000 / (state?.fps ?? 10));
}

// Shows the guests in reused tiles, as Meet does, and waits for a fresh frame in each.
async function showTiles(grid, label) {
  while (grid.children.length > state.guests.length) grid.lastElementChild.remove();
  const videos = [];
  const ready = await Promise.all(state.guests.map((guest) => guest.reel && feedOf(guest)));
  state.guests.forEach((guest, place) => {
    const tile = grid.children[place] ?? grid.appendChild(copy("tile")), video = ready[place]?.video;
    label(tile, guest);
    if (tile.querySelector("video") !== video) tile.querySelector("video")?.remove();
    if (video && video.parentElement !== tile) tile.prepend(video);
    if (video) videos.push(video), video.play().catch(() => {});
  });
  grid.style.gridTemplateColumns = `repeat(${Math.ceil(Math.sqrt(state.guests.length))}, 1fr)`;
  const fresh = (video) => new Promise((done) => video.requestVideoFrameCallback(done));
  const patience = new Promise((done) => setTimeout(done, 5000));
  if (state.frames_flow) await Promise.race([Promise.all(videos.map(fresh)), patience]);
}

function newChat() {
  const lines = state.chat.slice(chatShown ?? state.chat.length); // no history for a newcomer
  chatShown = state.chat.length;
  return lines.filter((line) => !line.private);
}

function screen(id) {
  if ($("#screen").firstElementChild?.id === `${id}-screen`) return;
  $("#screen").replaceChildren(Object.assign(copy(id), { id: `${id}-screen` }));
  if (state.lacks) document.querySelectorAll(state.lacks).forEach((element) => element.remove());
}

async function knock(name, more) {
  await tell("knock", { name, ...more });
  botName = name;
}

async function leave() {
  hasLeft = true;
  navigator.sendBeacon("/event", JSON.stringify({ kind: "leave" }));
}

function onEnter(event, take, echo) {
  if (event.key !== "Enter") return;
  event.preventDefault();
  const text = take();
  tell("chat", { to: 0, text }).then(() => echo({ name: "", text }));
}

async function run(render) {
  roll();
  for (let shown = -1; ; shown = state.version) {
    state = await (await post("/state", shown)).json();
    await render();
    if (shown < 0) await tell("hello");
  }
}
