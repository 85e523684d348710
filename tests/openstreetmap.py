"""Small made-up villages, as OpenStreetMap's elements and files."""

from xml.sax.saxutils import quoteattr

import osmium


def node(id, lat, lon, **tags):
    return {"type": "node", "id": id, "lat": round(lat, 7), "lon": round(lon, 7), "tags": tags}


def way(id, nodes, **tags):
    return {"type": "way", "id": id, "nodes": nodes, "tags": tags}


def relation(id, members, **tags):
    members = [{"type": type, "ref": ref, "role": role} for type, ref, role in members]
    return {"type": "relation", "id": id, "members": members, "tags": tags}


def village(name, lat, lon, first):
    """A street of 2.2 km northwards with a bus line and a stop, all called `name`. IDs count from `first`."""
    return [
        node(first, lat, lon, highway="bus_stop", name=name),
        node(first + 1, lat + 0.02, lon),
        way(first, [first, first + 1], highway="residential", name=name),
        relation(first, [("node", first, "platform"), ("way", first, "")], route="bus", ref=name),
    ]


def write_extract(path, elements, options=""):
    """Write XML, or PBF with osmium's `options` if the name ends so."""
    lines = []
    for one in sorted(elements, key=lambda one: ("nwr".index(one["type"][0]), one["id"])):
        place = f'lat="{one["lat"]}" lon="{one["lon"]}"' if "lat" in one else ""
        lines += [
            f'<{one["type"]} id="{one["id"]}" {place}>',
            *(f'<nd ref="{ref}"/>' for ref in one.get("nodes", ())),
            *('<member type="{type}" ref="{ref}" role="{role}"/>'.format(**m) for m in one.get("members", ())),
            *(f'<tag k="{key}" v={quoteattr(value)}/>' for key, value in one["tags"].items()),
            f"</{one['type']}>",
        ]
    xml = "\n".join(['<osm version="0.6">', *lines, "</osm>"]).encode()
    if path.suffix != ".pbf":
        path.write_bytes(xml)
        return path
    with osmium.SimpleWriter(osmium.io.File(str(path), f"pbf{options}"), overwrite=True) as writer:
        for one in osmium.FileProcessor(osmium.io.FileBuffer(xml, "osm")):
            writer.add(one)
    return path
