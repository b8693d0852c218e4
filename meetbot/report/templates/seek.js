const player = document.querySelector("video");
for (const link of document.querySelectorAll("a[data-t]")) {
  link.addEventListener("click", (event) => {
    event.preventDefault();
    player.hidden = false;
    player.currentTime = Number(link.dataset.t);
    player.scrollIntoView({ block: "nearest" });
    player.play().catch(() => {});
  });
}
player.addEventListener("error", () => {
  player.replaceWith("The recording has moved, is on another device, or is in a form that this browser cannot play.");
});
