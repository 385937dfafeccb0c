// Drawing a game of Snake.

import { h } from "../parts/dom.js";

export function snakeBoard() {
  const canvas = h("canvas.snake", { width: 720, height: 720, role: "img" });
  canvas.draw = ({ body, food, outcome }, size) => {
    const pen = canvas.getContext("2d");
    const dot = ([x, y], radius, colour) => {
      pen.fillStyle = colour;
      pen.beginPath();
      pen.arc(x + 0.5, y + 0.5, radius, 0, 2 * Math.PI);
      pen.fill();
    };
    pen.reset();
    pen.scale(canvas.width / size, canvas.height / size);
    pen.fillStyle = "#8a93b51f";
    for (let cell = 0; cell < size * size; cell++) {
      const [x, y] = [cell % size, Math.floor(cell / size)];
      if ((x + y) % 2) pen.fillRect(x, y, 1, 1);
    }
    Object.assign(pen, { lineWidth: 0.66, lineCap: "round" });
    for (let index = body.length - 1; index > 0; index--) {
      pen.strokeStyle = `hsl(${152 + (60 * index) / body.length} 52% 46%)`;
      pen.beginPath();
      for (const [x, y] of body.slice(index - 1, index + 1)) pen.lineTo(x + 0.5, y + 0.5);
      pen.stroke();
    }
    dot(body[0], 0.42, ["died", "starved"].includes(outcome) ? "#d9534f" : "#2c9465");
    dot(body[0], 0.14, "white");
    if (food && outcome !== "won") dot(food, 0.3, "#e8833a");
    canvas.ariaLabel = `A snake of length ${body.length}`;
  };
  return canvas;
}
