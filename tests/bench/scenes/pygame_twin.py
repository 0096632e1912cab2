#!/usr/bin/env python3
"""Draw a benchmark scene with pygame-ce and print microseconds a frame.

usage: pygame_twin.py sprites|rotated|layers FRAMES [LAST_FRAME.png]

Each scene matches the .prg file of the same name: same art, positions, angles
and scales on a 400x240 32-bit surface, drawn by SDL's software blitters. The
figure is CPU time and includes the per-frame Python that places things, as a
console's frame includes its BASIC. Set-up is not timed.

pygame gets its fastest ordinary idioms: maps baked once into large surfaces,
run-length colour keys, Surface.fblits and cached lines of text. Rotations are
computed every frame, as a console must be ready to.
"""
import math
import os
import sys
import time
from collections.abc import Callable

os.environ["SDL_VIDEODRIVER"] = "dummy"
os.environ["PYGAME_HIDE_SUPPORT_PROMPT"] = "1"
import pygame  # noqa: E402

W, H = 400, 240
KEY = (255, 0, 255)


def keyed(size: tuple[int, int]) -> pygame.Surface:
    surface = pygame.Surface(size).convert()
    surface.fill(KEY)
    return surface


def ball(k: int) -> pygame.Surface:
    surface = keyed((16, 16))
    for y in range(16):
        w = math.floor(math.sqrt(60 - (y - 7.5) ** 2) + 0.5)
        surface.fill((248 - k * 24, 64 + y * 8, k * 32), (8 - w, y, 2 * w, 1))
    pygame.draw.circle(surface, (248, 248, 248), (7, 7), 4, 1)
    surface.set_colorkey(KEY)
    return surface


def baked_map(layer: int) -> pygame.Surface:
    surface = keyed((1024, 1024))
    for y in range(64):
        for x in range(64):
            if layer == 0 or (x // layer + y // layer) % 2 == 0:
                k = 1 + (x * 3 + y * 5 + layer) % 8
                surface.fill((k * 16, 32 + k * 8, 160 - k * 16), (x * 16, y * 16, 16, 16))
                surface.fill((k * 24, 128, 96), (x * 16 + 2, y * 16 + 2, 8, 8))
    return surface


def run_length(surface: pygame.Surface) -> pygame.Surface:
    surface.set_colorkey(KEY, pygame.RLEACCEL)
    return surface


def movers(images: list[pygame.Surface]) -> list[tuple[pygame.Surface, int, int, int, int]]:
    return [(images[i % 8], i * 37, 1 + i % 3, i * i // 3, 1 + i % 2) for i in range(512)]


def sprites(screen: pygame.Surface) -> Callable[[int], None]:
    ground = baked_map(0)
    things = movers([run_length(ball(k)) for k in range(8)])

    def draw(t: int) -> None:
        screen.blit(ground, (0, 0), (t % 512, t // 2 % 512, W, H))
        screen.fblits([(image, ((x + t * vx) % 384, (y + t * vy) % 224)) for image, x, vx, y, vy in things])

    return draw


def rotated(screen: pygame.Surface) -> Callable[[int], None]:
    images = [ball(k).convert_alpha() for k in range(8)]
    for image in images:
        image.set_colorkey(None)
        image.fill((255, 255, 255, 128), special_flags=pygame.BLEND_RGBA_MULT)
    things = movers(images)
    # There are only 17 whole-pixel sizes from 1x to 2x, so those are scaled once.
    sizes = {image: [pygame.transform.scale(image, (n, n)) for n in range(16, 33)] for image in images}
    rotate = pygame.transform.rotate

    def draw(t: int) -> None:
        screen.fill(0)
        batch = []
        for i, (image, x, vx, y, vy) in enumerate(things):
            turned = rotate(sizes[image][((i + t) % 65 + 2) // 4], -((i * 7 + t * 3) % 360))
            half = turned.get_width() // 2 - 8
            batch.append((turned, ((x + t * vx) % 384 - half, (y + t * vy) % 224 - half)))
        screen.fblits(batch)

    return draw


def layers(screen: pygame.Surface) -> Callable[[int], None]:
    ground, near, top = baked_map(0), run_length(baked_map(1)), run_length(baked_map(3))
    spinning = baked_map(2)
    spinning.set_colorkey(KEY)
    font = pygame.font.Font(None, 18)
    line = font.render("THE QUICK BROWN FOX JUMPS OVER THE LAZY DOG", False, "white").convert()
    line.set_colorkey(line.get_colorkey(), pygame.RLEACCEL)
    text = [(line, (24, y * 16)) for y in range(1, 11)]

    def draw(t: int) -> None:
        screen.blit(ground, (0, 0), (t % 512, t // 2 % 512, W, H))
        screen.blit(near, (0, 0), (t * 2 % 512, t % 512, W, H))
        # Turn only the part of the map that can reach the screen at this angle.
        c, s = abs(math.cos(math.radians(t))), abs(math.sin(math.radians(t)))
        part = pygame.Rect(0, 0, W * c + H * s + 4, W * s + H * c + 4)
        part.center = (384 + t % 256, 512)
        turned = pygame.transform.rotate(spinning.subsurface(part), -(t % 360))
        screen.blit(turned, turned.get_rect(center=(W // 2, H // 2)))
        screen.blit(top, (0, 0), (t * 3 % 512, t * 2 % 512, W, H))
        screen.fblits(text)
        screen.blit(font.render(f"FRAME {t:06d}", False, "white"), (0, 0))

    return draw


SCENES = {"sprites": sprites, "rotated": rotated, "layers": layers}


def main(args: list[str]) -> None:
    if len(args) not in (2, 3) or args[0] not in SCENES or not args[1].isdigit() or int(args[1]) < 1:
        sys.exit("usage: pygame_twin.py sprites|rotated|layers FRAMES [LAST_FRAME.png]")
    frames = int(args[1])
    pygame.display.init()
    pygame.font.init()
    screen = pygame.display.set_mode((W, H), depth=32)
    draw = SCENES[args[0]](screen)
    draw(0)  # SDL encodes run-length surfaces on first use.
    start = time.process_time()
    for t in range(frames):
        draw(t)
    print(round((time.process_time() - start) / frames * 1e6))
    if len(args) == 3:
        pygame.image.save(screen, args[2])


if __name__ == "__main__":
    main(sys.argv[1:])
