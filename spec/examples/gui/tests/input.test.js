// Mouse, touch and keyboard, and screens of each shape.

import assert from "node:assert/strict";
import { test } from "node:test";

import { DESK, SIDEWAYS, UPRIGHT, link, open } from "./harness.js";

const SLIDING = "nine BB./B.B/.../....../.../W.W/WW. w 0 0";

test("a man is dragged with a mouse, and Escape puts it down", async (t) => {
  const tab = await open(t, link(SLIDING));
  const { mouse } = tab.page;
  const carry = async (from, to) => {
    await mouse.move(...(await tab.middleOf(from)));
    await mouse.down();
    await mouse.move(...(await tab.middleOf(to)), { steps: 2 });
  };
  const drop = () => mouse.up().then(() => tab.settle());
  await tab.click("d1");
  assert.equal(await tab.status(), "White: move d1 where?");
  await tab.photograph("lifted.png");
  await tab.press("Escape");
  assert.deepEqual([await tab.status(), await tab.count("[aria-pressed]")], ["White: move a man.", 0]);
  await carry("d1", "g1");
  await tab.press("Escape");
  await drop();
  await carry("d1", "e5");
  await drop();
  assert.deepEqual([await tab.hint(), await tab.moves()], ["Not allowed: d1 is not next to e5.", []]);
  await carry("d1", "g1");
  await drop();
  assert.deepEqual([await tab.status(), await tab.moves()], ["Black: move a man.", ["d1-g1"]]);
});

test("a ring lies outside a white man, and is dark", async (t) => {
  const tab = await open(t, link(SLIDING));
  const { colour, inside, man } = await tab.page.evaluate(() => {
    const ring = getComputedStyle(document.querySelector('.point[data-name="d1"]'), "::before");
    const inside =
      parseFloat(ring.width) - (ring.boxSizing === "border-box" ? 2 * parseFloat(ring.borderLeftWidth) : 0);
    return {
      colour: ring.borderLeftColor,
      inside,
      man: document.querySelector(".man.seat1").getBoundingClientRect().width,
    };
  });
  assert.ok(
    colour
      .match(/\d+/g)
      .slice(0, 3)
      .every((channel) => channel < 128),
    colour,
  );
  assert.ok(inside > man, `${inside}, ${man}`);
});

test("a game is played by keyboard", async (t) => {
  const tab = await open(t, link('[Variant "three"]'));
  await tab.page.focus('.point[data-name="a1"]');
  await tab.press("Enter", "ArrowUp", "Space", "ArrowRight", "ArrowDown", "Enter");
  await tab.press("ArrowUp", "Enter", "ArrowRight", "ArrowDown", "Enter");
  assert.deepEqual(await tab.moves(), ["a1", "a2", "b1", "b2", "c1"]);
});

for (const [name, device] of Object.entries({
  upright: UPRIGHT,
  sideways: SIDEWAYS,
  desk: { ...DESK, hasTouch: true },
})) {
  test(`the board and its controls fit the screen ${name}, and do not jump`, async (t) => {
    const tab = await open(t, link(SLIDING, { chances: "true" }), device);
    const layout = () =>
      tab.page.evaluate(() => ({
        boxes: Array.from(document.querySelectorAll("header, #talk, #board, #bar, #tray, #steps"), (part) =>
          part.getBoundingClientRect().toJSON(),
        ),
        width: document.documentElement.scrollWidth,
        overflowing: document.querySelector("#tray").scrollHeight > document.querySelector("#tray").clientHeight,
      }));
    const first = await layout();
    const { width, height } = device.viewport;
    assert.ok(first.width <= width && !first.overflowing);
    for (const box of first.boxes)
      assert.ok(box.top >= 0 && box.bottom <= height && box.right <= width, JSON.stringify(box));
    assert.ok(first.boxes[2].width > 0.75 * Math.min(width, height));

    const touch = await tab.page.context().newCDPSession(tab.page);
    for (const [type, point] of [["touchStart", "d1"], ["touchMove", "d2"], ["touchMove", "g1"], ["touchEnd"]]) {
      const [x, y] = point ? await tab.middleOf(point) : [];
      await touch.send("Input.dispatchTouchEvent", { type, touchPoints: point ? [{ x, y }] : [] });
    }
    await tab.page.waitForSelector("#moves >> text=d1-g1");
    await tab.settle();
    assert.deepEqual(await layout(), first);
    await tab.follow(link('[Variant "twelve"] d2 d6', { side: "1", chances: "true", values: "true" }));
    await tab.tap("d2");
    assert.deepEqual(await layout(), first);
    await tab.photograph(`morris-${name}.png`);

    await tab.follow(link("morra -,- 1 cw 0", { side: "1", chances: "true" }));
    for (const selector of ["a1", ".hand", ".hand:last-child"]) {
      assert.deepEqual(await layout(), first);
      await tab.tap(selector);
    }
    await tab.photograph(`morra-${name}.png`);
    await tab.follow(link("d2 d2"));
    assert.deepEqual((await layout()).boxes, first.boxes);
  });
}
