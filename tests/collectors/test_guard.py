"""The resolver and the transport are fakes: no address named here is ever connected to."""

import pytest

from benchmarks.networks import Answer
from core.collectors import evidence
from core.collectors.guard import is_public

PUBLIC = "93.184.216.34"


@pytest.mark.parametrize(
    "address",
    "127.0.0.1 0.0.0.0 10.1.2.3 172.16.0.1 192.168.1.1 169.254.0.9 100.64.0.1 224.0.0.1 255.255.255.255 :: ::1 fe80::1 "  # noqa: SIM905
    "fd00::1 fec0::1 ff02::1 ::ffff:10.0.0.1 ::10.0.0.1 64:ff9b::10.0.0.1 2002:a00:1::".split(),
)
def test_addresses_that_are_not_public(address):
    assert not is_public(address)


@pytest.mark.parametrize("address", [PUBLIC, "2606:2800:220:1::1", f"64:ff9b::{PUBLIC}"])
def test_addresses_that_are_public(address):
    assert is_public(address)


def test_the_checked_address_is_the_one_dialled_and_the_certificate_is_the_names(networks, collect):
    networks.add("ida@town.example")
    collect("ida@town.example")
    assert set(networks.dialled) == {(PUBLIC, "town.example"), (PUBLIC, "api.town.example")}


@pytest.mark.parametrize("addresses", [["10.0.0.5"], [PUBLIC, "127.0.0.1"]])
def test_a_name_with_a_private_address_is_not_contacted(networks, collect, addresses):
    networks.addresses["inside.example"] = addresses
    pool = collect("ida@inside.example")
    assert "inside.example is not a public address" in evidence.statuses(pool).loc[0, "detail"]
    assert not networks.dialled


@pytest.mark.parametrize("target", ["https://inside.example/x", "http://plain.example/x", "configured"])
@pytest.mark.parametrize("route", ["redirect", "webfinger", "paging"])
def test_a_server_cannot_point_somewhere_private(networks, collect, status, route, target):
    networks.add("ida@town.example")
    networks.addresses |= {"inside.example": ["192.168.0.7"], "127.0.0.1": ["127.0.0.1"]}
    target = f"http://127.0.0.1:{networks.port}/x" if target == "configured" else target
    path, answer = {
        "redirect": ("lookup", Answer(302, b"", (("Location", target),))),
        "webfinger": ("webfinger", Answer(200, {"links": [{"rel": "self", "href": target}]})),
        "paging": ("statuses", Answer(200, [{"id": "1"}], (("Link", f'<{target}>; rel="next"'),))),
    }[route]
    networks.fault = lambda request: answer if request.path.endswith(path) else None
    assert status(collect("ida@town.example")) == {"ida@town.example": "failed"}
    assert {name for _, name in networks.dialled} <= {"town.example", "api.town.example"}


def test_the_configured_server_does_not_pass_on_its_exemption(networks, collect, status):
    networks.fault = lambda _: Answer(302, b"", (("Location", f"http://127.0.0.1:{networks.port + 1}/"),))
    assert status(collect("ida.test")) == {"ida.test": "failed"}
    assert len(networks.dialled) == 1


def test_more_hosts_than_are_kept_open(networks, collect, status):
    handles = [networks.add(f"ida@town{n}.example").handle for n in range(15)]
    assert set(status(collect(*handles)).values()) == {"collected"}
