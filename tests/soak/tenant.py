"""A client that keeps changing its share of a scene, knows what that should be, and often dies."""

import array
import fcntl
import random
from typing import ClassVar

from support import svg
from support.daemon import SPIN, Client, encode, png, request, sheet

ROWS = 12
TRIANGLE = [-1, -1, 0, 1, -1, 0, 0, 1, 0]


def main_scene(tenants):
    return {
        "meshes": {tenant.name: tenant.mesh for tenant in tenants},
        "materials": {tenant.name: tenant.material for tenant in tenants},
        "children": [node for tenant in tenants for node in tenant.nodes()],
    }


def die_in_a_line(client, layer):
    client.send(b'{"jsonrpc":"2.0","id":1,"method":"scene.se')


def die_in_a_blob(client, layer):
    client.send(request("blob.put", 1, name="half", size=1 << 20), b"the start")


def die_unread(client, layer):
    client.send(encode(request("subscribe", 1)) + encode(request("screenshot", 2)))


def die_with_a_mapping(client, layer):
    client.send_with_memory(request("blob.put", 1, name="mapped", fd=True), 1 << 16, fcntl.F_SEAL_WRITE)


def die_filming(client, layer):
    film = {"children": [{"type": "image", "id": "film"}]}
    client.call("scene.set", layer=layer, transient=True, scene=film)
    client.send_with_memory(request("stream.open", 1, name="s", format="nv12", width=32, height=32), 1 << 16)
    client.send(request("stream.present", 2, stream="s", buffer=0, node="film", layer=layer, wait=True))


def die_preparing(client, layer):
    client.send(request("scene.set", 1, layer=layer, transient=True, scene=sheet({}, animate=SPIN)))


DEATHS = [die_in_a_line, die_in_a_blob, die_unread, die_with_a_mapping, die_filming, die_preparing]


class Tenant:
    FILES: ClassVar = {"a.png": png("orange"), "a.svg": svg.document(f"<rect {svg.SQUARE}/>").encode()}

    def __init__(self, path, number):
        self.path, self.name, self.left = path, f"t{number}", 40 * number
        self.random = random.Random(number)
        self.client = None
        self.transactions = self.connections = self.serial = 0
        self.expected = []  # of each reply that is due: whether it is an error
        self.rows = [self.new_row() for _ in range(ROWS)]
        self.mesh = {"positions": TRIANGLE}
        self.material = {"lighting": "none"}
        self.solid = {"type": "mesh", "id": f"{self.name}-solid", "mesh": self.name, "material": self.name}
        self.layer = {"layer": self.name, "order": number + 1, "scene": {}}

    def nodes(self):
        place = {"position": [self.left, 0], "size": [40, 40]}
        view = {"type": "view3d", "children": [{"type": "camera", "position": [0, 0, 4]}, self.solid]}
        return [view | place, {"type": "group", "id": self.name, "children": self.rows}]

    def stillness(self):
        """The update that ends its animations."""
        return {row["id"]: {"opacity": None} for row in self.rows}

    def colour(self):
        return f"#{self.random.getrandbits(24):06x}"

    def spot(self):
        return [self.left + self.random.randrange(30), self.random.randrange(40, 110)]

    def new_row(self):
        self.serial += 1
        row = {"id": f"{self.name}-{self.serial}", "position": self.spot(), "fill": self.colour()}
        kinds = [
            {"type": "rect", "size": [12, 7], "radius": 2},
            {"type": "path", "d": f"M0 0H{self.serial % 13}V9z"},
            {"type": "text", "text": f"{self.serial}", "font_size": 8 + self.serial % 5},
        ]
        return row | self.random.choice(kinds)

    # Each of these returns one transaction, and notes its effect.

    def restyle(self):
        row, change = self.random.choice(self.rows), {"position": self.spot(), "fill": self.colour()}
        self.serial += 1
        change |= {"text": f"{self.serial}"} if row["type"] == "text" else {}
        row |= change
        return encode(request("node.update", 1, nodes={row["id"]: change}))

    def animate(self):
        fade = {"animate": {"opacity": {"to": self.random.random(), "duration": 0.05}}}
        return encode(request("node.update", 1, nodes={self.random.choice(self.rows)["id"]: fade}))

    def replace_row(self, row=None):
        old = self.rows.pop(self.random.randrange(ROWS))
        self.rows.append(row or self.new_row())
        added = request("node.add", 1, parent=self.name, node=self.rows[-1])
        return encode([request("node.remove") | {"params": {"id": old["id"]}}, added])

    def show_file(self):
        src = self.random.choice(list(self.FILES))
        row = {"type": "image", "id": self.new_row()["id"], "src": src, "size": [9, 9]}
        upload = encode(request("blob.put", name=src, size=len(self.FILES[src]))) + self.FILES[src]
        return upload + self.replace_row(row)

    def reorder(self):
        row = self.rows.pop(self.random.randrange(ROWS))
        self.rows.insert(0, row)
        return encode(request("node.move", 1) | {"params": {"id": row["id"], "index": 0}})

    def refill(self):
        self.rows = [self.new_row() for _ in range(ROWS)]
        return encode(request("node.set_children", 1, parent=self.name, nodes=self.rows))

    def repaint(self):
        self.material["diffuse"] = self.colour()
        return encode(request("resource.update", 1, materials={self.name: self.material}))

    def reshape(self):
        self.mesh = {"positions": [*TRIANGLE[:6], self.random.random(), 1, 0]}
        return encode(request("resource.set", 1, meshes={self.name: self.mesh}))

    def turn(self):
        self.solid["rotation"] = [0, 0, self.random.randrange(360)]
        batch = [
            request("node.bind", name=self.name, ids=[self.solid["id"]], properties=["rotation"]),
            request("blob.put", name="turn", size=12),
            request("node.update_packed", 1, binding=self.name, src="turn"),
        ]
        return encode(batch) + array.array("f", self.solid["rotation"]).tobytes()

    def replace_layer(self):
        self.layer["scene"] = {"children": [self.new_row(), self.new_row()]}
        return encode(request("scene.set", 1, **self.layer))

    def blunder(self):
        added = request("node.add", 1, parent=self.name, node=self.new_row())
        return encode([added, request("node.update", 2, nodes={"nobody": {}})])

    MIX: ClassVar = {
        **{restyle: 450, animate: 100, replace_row: 120, reorder: 100, repaint: 80, turn: 60},
        **{blunder: 40, reshape: 20, replace_layer: 20, refill: 8, show_file: 2},
    }

    def send(self, count):
        if not self.client:
            self.client = Client(self.path)
            self.connections += 1
        kinds = self.random.choices(list(self.MIX), list(self.MIX.values()), k=count)
        self.client.send(b"".join(kind(self) for kind in kinds))
        self.expected = [kind is Tenant.blunder for kind in kinds]
        self.transactions += count

    def collect(self):
        for is_error in self.expected:
            reply = self.client.reader.readline()
            assert reply and (b'"error":' in reply) == is_error, reply
        if self.random.random() < 0.5:
            self.leave()

    def leave(self):
        if self.client:
            self.random.choice(DEATHS)(self.client, f"{self.name}-{self.connections}")
            self.client.close()
            self.client = None
