// Mouse, pen and touch on the board. One pointer does what the mode wants, or else pans; two always pan and zoom.

import type { Camera } from "./camera";
import type { Spot } from "./layout";

/** What a mode does with one pointer. Spots are in cells. */
export interface Stroke {
  /** Called with all the spots so far. */
  move?: (spots: Spot[]) => void;
  end: (spots: Spot[]) => void;
  cancel?: () => void;
}

export function listen(
  canvas: HTMLCanvasElement,
  camera: Camera,
  stroke: () => Stroke | undefined,
  moved: () => void,
): void {
  const pointers = new Map<number, Spot>();
  let drawn: { stroke: Stroke; spots: Spot[] } | undefined;
  const at = (event: MouseEvent): Spot => [event.offsetX, event.offsetY];
  const cancel = (): void => {
    drawn?.stroke.cancel?.();
    drawn = undefined;
  };

  canvas.addEventListener("pointerdown", (event) => {
    canvas.setPointerCapture(event.pointerId);
    pointers.set(event.pointerId, at(event));
    cancel();
    const own = pointers.size === 1 && event.button === 0 && !event.shiftKey ? stroke() : undefined;
    drawn = own && { stroke: own, spots: [camera.toBoard(at(event))] };
    drawn?.stroke.move?.(drawn.spots);
  });

  canvas.addEventListener("pointermove", (event) => {
    const [old, now] = [pointers.get(event.pointerId), at(event)];
    if (!old) return;
    pointers.set(event.pointerId, now);
    if (drawn) {
      drawn.spots.push(camera.toBoard(now));
      drawn.stroke.move?.(drawn.spots);
      return;
    }
    const other = [...pointers.values()].find((spot) => spot !== now);
    camera.pan((now[0] - old[0]) / pointers.size, (now[1] - old[1]) / pointers.size);
    if (other) {
      const reach = (spot: Spot): number => Math.max(1, Math.hypot(spot[0] - other[0], spot[1] - other[1]));
      camera.zoom(reach(now) / reach(old), [(now[0] + other[0]) / 2, (now[1] + other[1]) / 2]);
    }
    moved();
  });

  canvas.addEventListener("pointerup", (event) => {
    pointers.delete(event.pointerId);
    drawn?.stroke.end(drawn.spots);
    drawn = undefined;
  });

  canvas.addEventListener("pointercancel", (event) => {
    pointers.delete(event.pointerId);
    cancel();
  });

  canvas.addEventListener(
    "wheel",
    (event) => {
      event.preventDefault();
      const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 16);
      // A pinch on a touchpad comes as small turns of the wheel with Ctrl.
      camera.zoom(Math.exp(-pixels * (event.ctrlKey ? 0.01 : 0.002)), at(event));
      moved();
    },
    { passive: false },
  );

  // The right button pans.
  canvas.addEventListener("contextmenu", (event) => event.preventDefault());
}
