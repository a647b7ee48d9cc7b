"""The formats' own formulas and the barest readers for them, sharing nothing with Bristle's.

Forces are for a tyre on the left in ISO axes, under pure slip.
"""

import re
from collections import defaultdict
from functools import cache

import numpy as np
from numpy import arctan, cos, exp, pi, sin

NUMBER = r"[-+]?\d*\.?\d+(?:[eE][-+]?\d+)?"
SIDES = {"F": "FRONT", "R": "REAR"}, {"L": "LEFT", "R": "RIGHT"}


def tbc_keys(path, compound, wheel):
    """A wheel's keys in lower case: a list of numbers, or for a curve its step, dropoff and data."""
    text = re.sub(r"(//|#).*", "", path.read_text("latin-1")).lower()
    blocks = re.split(r"\[(slipcurve|compound)\]", text)[1:]
    curves, compounds = {}, []
    for kind, body in zip(blocks[::2], blocks[1::2], strict=True):
        if kind == "compound":
            compounds.append(body)
            continue
        head, data = body.split("data:")
        keys = {key: value.strip().strip('"') for key, value in re.findall(r"(\w+)=(.*)", head)}
        shape = float(keys["step"]), float(keys.get("dropofffunction", 1)), tuple(map(float, data.split()))
        curves[keys["name"]] = shape
    axle, side = SIDES[0][wheel[0]].lower(), SIDES[1][wheel[1]].lower()
    keys, applies = {}, True
    for scope, key, value in re.findall(r"(\w+):|(\w+)=(.*)", compounds[compound]):
        applies = scope in ("all", axle, side, axle + side) if scope else applies
        if key and applies:
            keys[key] = curves.get(value.strip().strip('"')) or [float(n) for n in re.findall(NUMBER, value)]
    return keys


@cache
def spline(step, data):
    """A natural cubic spline, finely sampled and scaled to a peak of 1."""
    y, n = np.array(data), len(data)
    second = np.zeros(n)
    system = 4 * np.eye(n - 2) + np.eye(n - 2, k=1) + np.eye(n - 2, k=-1)
    second[1:-1] = np.linalg.solve(system, 6 * np.diff(y, 2))
    t = np.linspace(0, 1, 200, endpoint=False)[None]
    a, b, m, k = y[:-1, None], y[1:, None], second[:-1, None], second[1:, None]
    fine = np.append(a * (1 - t) + b * t + (m * ((1 - t) ** 3 - (1 - t)) + k * (t**3 - t)) / 6, y[-1])
    return np.arange(len(fine)) * step / 200, fine / fine.max()


def tbc_curve(keys, name, direction, slip, load, speed):
    """The curve's value, and the share of the patch that grips by its first slope."""
    step, dropoff, data = keys[name]
    x, y = spline(step, data)
    x0, xe = x[y.argmax()], x[-1]
    low, high, top = keys[f"{direction}peak"]
    equivalent = max(0, load + speed * keys.get("speedeffects", [0, 0])[1])
    peak = low + (high - low) * (1 - cos(pi * min(equivalent / top, 1))) / 2
    end = np.interp(dropoff, [-1, 0, 1], [xe, xe + peak - x0, xe * peak / x0])
    value = np.interp(np.interp(slip, [0, peak, max(end, peak + 1e-9)], [0, x0, xe]), x, y)
    return value, value / np.maximum(y[1] / x[1] * slip * x0 / peak, 1e-12)


def tbc_friction(keys, direction, load, speed):
    slope, last, top = keys.get(f"loadsens{direction}") or keys["loadsens"]
    fz = min(load, top)
    cubic = (2 + top * slope - 2 * last) / top**3 * fz**3 + (3 * last - 3 - 2 * top * slope) / top**2 * fz**2
    half = keys.get("speedeffects", [0])[0]
    dry = keys["drylatlong"][direction == "long"]
    return dry * (cubic + slope * fz + 1) / (1 + speed / half if half else 1)


def tbc_fx(keys, ratio, load, speed, camber=0):
    braking, traction = (
        tbc_curve(keys, name, "long", abs(ratio), load, speed)[0]
        for name in ("brakingcurve", "tractivecurve")
    )
    leaning = 1 - keys["camberlatlong"][2] * abs(camber) / (pi / 2)
    return load * tbc_friction(keys, "long", load, speed) * np.where(ratio < 0, -braking, traction) * leaning


def tbc_fy_mz(keys, angle, load, speed, camber=0):
    value, gripping = tbc_curve(keys, "latcurve", "lat", abs(sin(angle)), load, speed)
    best, gain, _ = keys["camberlatlong"]
    lean = np.degrees(abs(camber))
    shape = 0 if best == 0 else sin(pi / 2 * lean / best) if lean < best else (90 - lean) / (90 - best)
    leaning = 1 + gain * shape * np.sign(camber * angle)
    fy = -np.sign(angle) * load * tbc_friction(keys, "lat", load, speed) * value * leaning
    return fy, -fy * keys.get("pneumatictrail", [0])[0] * load * gripping


def coefficients(path):
    """Every `name=number` of a car.ini or a .tir, the first of each. A missing one is 0, a scale 1."""
    found = re.findall(rf"(?m)^\s*(\w+)\s*=\s*({NUMBER})", path.read_text("latin-1").lower())

    class Coefficients(defaultdict):
        def __getattr__(self, name):
            return self.get(name, float(name[0] == "l"))

    return Coefficients(float, {name: float(value) for name, value in reversed(found)})


def phase(b, c, e, x):
    return c * arctan(b * x - e * (b * x - arctan(b * x)))


def magic(k, c, d, e, x):
    return d * sin(phase(k / (c * d), c, e, x))


def racer_fx(p, ratio, load):
    fz = load / 1000
    k = (p.b3 * fz + p.b4) * fz * exp(-p.b5 * fz)
    e = p.b6 * fz**2 + p.b7 * fz + p.b8
    return magic(k, p.b0, (p.b1 * fz + p.b2) * fz, e, 100 * ratio + p.b9 * fz + p.b10)


def racer_fy_mz(p, angle, load, camber=0):
    fz, alpha, gamma = load / 1000, -np.degrees(angle), np.degrees(camber)
    k = p.a3 * sin(2 * arctan(fz / p.a4)) * (1 - p.a5 * abs(gamma))
    x = alpha + p.a8 * gamma + p.a9 * fz + p.a10
    fy = magic(k, p.a0, (p.a1 * fz + p.a2) * fz, p.a6 * fz + p.a7, x)
    fy = fy + (p.a111 * fz + p.a112) * gamma * fz + p.a12 * fz + p.a13
    k = (p.c3 * fz + p.c4) * fz * (1 - p.c6 * abs(gamma)) * exp(-p.c5 * fz)
    e = (p.c7 * fz**2 + p.c8 * fz + p.c9) * (1 - p.c10 * abs(gamma))
    mz = magic(k, p.c0, (p.c1 * fz + p.c2) * fz, e, alpha + p.c11 * gamma + p.c12 * fz + p.c13)
    return fy, mz + (p.c14 * fz + p.c15) * fz * gamma + p.c16 * fz + p.c17


def is_version_6(p):
    return p.fittyp in (61, 62)


def mf_lateral(p, angle, fz, camber, dp):
    """The pure side force, and its stiffness, peak and two shifts."""
    fz0 = p.fnomin * p.lfzo
    dfz = fz / fz0 - 1
    shy, svy = (p.phy1 + p.phy2 * dfz) * p.lhy, fz * (p.pvy1 + p.pvy2 * dfz) * p.lvy * p.lmuy
    if is_version_6(p):
        gy, curving = camber, 1 + p.pey5 * camber**2
        shape = sin((p.pky4 or 2) * arctan(fz / (fz0 * (p.pky2 + p.pky5 * gy**2) * (1 + p.ppy2 * dp))))
        ky = p.pky1 * fz0 * (1 + p.ppy1 * dp) * shape * (1 - p.pky3 * abs(gy)) * p.lky
        leaning = fz * (p.pvy3 + p.pvy4 * dfz) * gy * p.lkyc * p.lmuy
        shy += (fz * (p.pky6 + p.pky7 * dfz) * (1 + p.ppy5 * dp) * p.lkyc * gy - leaning) / ky
    else:
        gy, curving = camber * p.lgay, 1
        ky = p.pky1 * fz0 * sin(2 * arctan(fz / (p.pky2 * fz0))) * (1 - p.pky3 * abs(gy)) * p.lky
        leaning = fz * (p.pvy3 + p.pvy4 * dfz) * gy * p.lmuy
        shy += p.phy3 * gy
    dy = fz * (p.pdy1 + p.pdy2 * dfz) * (1 + p.ppy3 * dp + p.ppy4 * dp**2) * (1 - p.pdy3 * gy**2) * p.lmuy
    ey = (p.pey1 + p.pey2 * dfz) * (curving - (p.pey3 + p.pey4 * gy) * np.sign(angle + shy)) * p.ley
    svy += leaning
    return magic(ky, p.pcy1 * p.lcy, dy, np.minimum(ey, 1), angle + shy) + svy, ky, dy, shy, svy


def magic_formula(p, ratio, angle, fz, camber=0, kpa=None):
    """Fx, Fy and Mz of version 5.2 or 6.1, under combined slip too."""
    six = is_version_6(p)
    dp = (1000 * kpa if kpa else p.inflpres or p.nompres) / p.nompres - 1 if six else 0
    fz0, r0 = p.fnomin * p.lfzo, p.unloaded_radius
    dfz, gx, gz = fz / fz0 - 1, camber * p.lgax, camber * p.lgaz

    x = ratio + (p.phx1 + p.phx2 * dfz) * p.lhx
    kx = fz * (p.pkx1 + p.pkx2 * dfz) * exp(p.pkx3 * dfz) * (1 + p.ppx1 * dp + p.ppx2 * dp**2) * p.lkx
    dx = fz * (p.pdx1 + p.pdx2 * dfz) * (1 + p.ppx3 * dp + p.ppx4 * dp**2) * (1 - p.pdx3 * gx**2) * p.lmux
    ex = np.minimum((p.pex1 + p.pex2 * dfz + p.pex3 * dfz**2) * (1 - p.pex4 * np.sign(x)) * p.lex, 1)
    fx = magic(kx, p.pcx1 * p.lcx, dx, ex, x) + fz * (p.pvx1 + p.pvx2 * dfz) * p.lvx * p.lmux

    fy, ky, dy, shy, svy = mf_lateral(p, angle, fz, camber, dp)

    b, e = (p.rbx1 + six * p.rbx3 * camber**2) * cos(arctan(p.rbx2 * ratio)) * p.lxal, p.rex1 + p.rex2 * dfz
    fx = fx * cos(phase(b, p.rcx1, e, angle + p.rhx1)) / cos(phase(b, p.rcx1, e, p.rhx1))
    b, e, shift = (
        (p.rby1 + six * p.rby4 * camber**2) * cos(arctan(p.rby2 * (angle - p.rby3))) * p.lyka,
        p.rey1 + p.rey2 * dfz,
        p.rhy1 + p.rhy2 * dfz,
    )
    weight = cos(phase(b, p.rcy1, e, ratio + shift)) / cos(phase(b, p.rcy1, e, shift))
    fy, trailing = weight * fy, weight * (mf_lateral(p, angle, fz, 0, dp)[0] if six else fy)
    ply = dy * (p.rvy1 + p.rvy2 * dfz + p.rvy3 * camber) * cos(arctan(p.rvy4 * angle))
    ply = ply * sin(p.rvy5 * arctan(p.rvy6 * ratio)) * p.lvyka

    def equivalent(alpha):
        return arctan(np.hypot(np.tan(alpha), kx / ky * ratio))

    at = angle + p.qhz1 + p.qhz2 * dfz + (p.qhz3 + p.qhz4 * dfz) * gz
    bt = (p.qbz1 + p.qbz2 * dfz + p.qbz3 * dfz**2) * (1 + p.qbz4 * gz + p.qbz5 * abs(gz)) * p.lky / p.lmuy
    dt = fz * (p.qdz1 + p.qdz2 * dfz) * (1 + p.qdz3 * gz + p.qdz4 * gz**2) * r0 / fz0 * p.ltr
    et = (p.qez1 + p.qez2 * dfz + p.qez3 * dfz**2) * (
        1 + (p.qez4 + p.qez5 * gz) * 2 / pi * arctan(bt * p.qcz1 * at)
    )
    trail = dt * (1 - p.ppz1 * dp) * cos(phase(bt, p.qcz1, np.minimum(et, 1), equivalent(at))) * cos(angle)
    leaning = p.qdz8 + p.qdz9 * dfz
    if six:
        leaning = (leaning * (1 + p.ppz2 * dp) + (p.qdz10 + p.qdz11 * dfz) * abs(gz)) * p.lkzc
    dr = fz * ((p.qdz6 + p.qdz7 * dfz) * p.lres + leaning * gz) * r0 * p.lmuy
    br = p.qbz9 * p.lky / p.lmuy + p.qbz10 * ky / dy
    residual = dr * cos(arctan(br * equivalent(angle + shy + svy / ky))) * cos(angle)
    arm = (
        (p.ssz1 + p.ssz2 * (fy + ply) / (p.fnomin if six else fz0) + (p.ssz3 + p.ssz4 * dfz) * camber)
        * r0
        * p.ls
    )
    return fx, fy + ply, -trail * trailing + residual + arm * fx
