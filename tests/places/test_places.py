import numpy as np
import pandas as pd
import pytest
from sklearn.metrics.pairwise import haversine_distances

from core.errors import InputError
from core.places import Locations, Near
from core.places.distance import kilometres
from core.pool import Pool


def located(**columns):
    own = pd.DataFrame({name.replace("_", " "): cells for name, cells in columns.items()})
    own = own.set_axis([f"p{number}" for number in range(len(own))])
    return Locations.of(Pool.of(own[[]], own=own))


def within(locations, place, most):
    return (locations.kilometres_from(locations.find(place)) < most).tolist()


def test_distances_agree_with_scikit_learn():
    points = np.random.default_rng(0).uniform([-90, -180], [90, 180], (30, 2))
    expected = 6371.0088 * haversine_distances(np.radians(points))
    np.testing.assert_allclose(kilometres(points[:, None], points), expected, atol=1e-6)


def test_coordinates_come_before_a_zip_code_and_that_before_a_town():
    locations = located(
        Latitude=["41,88", "0", None, None, None],
        Longitude=["-87,63", "0", None, None, None],
        Mailing_Zip=["43215", "43215-1234", "2139", None, "none"],
        City=["Columbus", "Columbus", "Cambridge", " COLUMBUS", "Nowhere At All"],
    )
    assert within(locations, "43215", 10) == [False, True, False, True, False]
    assert within(locations, "Chicago", 10)[0] and within(locations, "Boston, MA", 10)[2]
    assert np.isnan(locations.points[4]).all()


@pytest.mark.parametrize(
    ("neighbours", "expected"),
    [
        (["Worthington", "Gahanna"], "Dublin, OH"),
        (["Swords", "Bray"], "Dublin, IE"),
        (["Oakland", "Fremont"], "Dublin, CA"),
    ],
)
def test_a_shared_name_is_settled_by_where_the_rest_live(neighbours, expected):
    locations = located(Town=["Dublin", *neighbours])
    assert locations.find("dublin").name == expected and within(locations, "Dublin", 50) == [True] * 3


@pytest.mark.parametrize("town", ["Dublin, Ireland", "Dublin, Leinster, IE", "Dublin IE"])
def test_a_state_or_country_comes_before_where_the_rest_live(town):
    locations = located(
        City=[town, "Dublin", "Dublin", "Gahanna", "Gahanna"], State=[None, "Georgia", None, "OH", "OH"]
    )
    assert within(locations, "Dublin, Ireland", 10) == [True, False, False, False, False]
    assert within(locations, "Dublin GA", 10)[1] and within(locations, "Dublin, Ohio 43017", 10)[2]


def test_a_town_that_its_state_lacks_is_not_placed_in_another():
    assert np.isnan(located(City=["Gahanna"], State=["Texas"]).points).all()


def test_other_countries_postcodes_are_not_taken_for_zip_codes():
    berlin = located(Postal_Code=["10115", "10119", "80331"], City=["Berlin", "Berlin", "München"])
    assert within(berlin, "Berlin", 30) == [True, True, False] and within(berlin, "Munich", 30)[2]
    assert np.isnan(located(Postcode=["75001"], Country=["France"]).points).all()


def test_a_list_with_no_addresses_places_nobody_and_an_unknown_place_is_refused():
    locations = located(Skills=["Cooking"])
    assert within(locations, "51.5, -0.12", 10_000) == [False]
    with pytest.raises(InputError, match="Cannot find the place “Xyzzyville”"):
        locations.find("Xyzzyville")


def test_a_distance_needs_its_unit():
    assert Near.parse("Leeds", "2.5 Miles") == Near("Leeds", 2.5, "mi")
    with pytest.raises(InputError, match="such as 10mi or 15km"):
        Near.parse("Leeds", "10")
