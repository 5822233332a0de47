"""Who is the same person, within a file and across files."""

import pytest


def names(imported):
    return sorted(imported.pool.people["name"])


def test_two_ids_in_one_file_are_two_people(read):
    sheet = "ID,First name,Last name,Suffix,Email,Deceased\n1,Al,Roe,Sr,r@example.org,x\n2,Al,Roe,Jr,r@example.org,\n"
    sheet += "3,Jo,Fry,,f@example.org,\n4,Jo,Fry,,f@example.org,\n"
    for pool in (first := read(sheet).pool, read(sheet, onto=first).pool):
        assert pool.contactable().people.index.tolist() == ["2", "3", "4"]


@pytest.mark.parametrize(
    ("first", "second", "count"),
    [
        ("1,Ida Roe,a@example.org,", '9,"ROE, Dr. Ida",A@example.org,', 1),
        (",Zoë Roe,a@example.org,", ",Zoe Roe,a@example.org,", 1),
        (",Ida Roe,a@example.org,", ",I. Roe,a@example.org,", 1),
        (",Ida Roe,a@example.org,", ",Ida Fry,a@example.org,", 1),
        ("1,Ida Roe,a@example.org,", "1,Ida Fry,b@example.org,", 1),
        (",Ida Roe,,020 7946 0001", ",Ida Roe,,+44 (20) 7946-0001", 1),
        (",Ida Roe,a@example.org,", ",Jo Roe,a@example.org,", 2),
        (",Mr Roe,a@example.org,", ",Mrs Roe,a@example.org,", 2),
        (",Ida Roe,info@example.org,", ",Ida Fry,info@example.org,", 2),
        (",Ida Roe,,020 7946 0001", ",Jo Roe,,020 7946 0001", 2),
        ("1,Ida Roe,noemail@example.org,", "2,Ida Roe,noemail@example.org,", 2),
        ("1,Ida Roe,a@example.org,", "1,Jo Roe,b@example.org,", 2),
    ],
)
def test_a_row_in_a_second_file(read, first, second, count):
    pool = read(f"id,name,email,phone,job\n{first},Vet\n").pool
    for _ in range(2):
        pool = read(f"id,name,email,phone,job\n{second},Cook\n", onto=pool).pool
        assert len(pool.people) == count


def test_another_systems_ids_recognise_nobody(read):
    ours = read("ID,Name,Email\n1,Ida Roe,i@example.org\n2,Jo Fry,j@example.org\n3,Kit Orr,k@example.org\n").pool
    theirs = "ID,Name,Email\n1,Ida Vance,v@example.org\n2,Kit Orr,k@example.org\n3,Lu May,l@example.org\n"
    imported = read(theirs, onto=ours)
    assert names(imported) == ["Ida Roe", "Ida Vance", "Jo Fry", "Kit Orr", "Lu May"]
    assert imported.pool.own.loc[["1", "2", "3"]].equals(ours.own)
    assert names(read(theirs, onto=imported.pool)) == names(imported)


def test_a_networks_nickname_does_not_hide_somebody(read):
    capture = '{"id": "5", "text": "Hi", "author": {"id": "7", "username": "ida", "name": "sunflower"}}'
    pool = read(capture, "posts.jsonl").pool
    assert names(read("Name,Twitter\nIda Roe,@ida\n", onto=pool)) == ["Ida Roe"]


def test_rows_and_files_add_up_skills_and_tags(read):
    pool = read("id,Skills,Tags,Job\n1,maps,Fair,Vet\n1,soup; Maps,,Cook\n").pool
    pool = read('id,Skills,Tags,Job\n1,bees,"Choir, Fair",Nurse\n', onto=pool).pool
    assert pool.own.loc["1"].tolist() == ["1", "bees; soup; Maps", "Choir, Fair", "Nurse"]


def test_old_profile_links_keep_people_apart(read):
    links = [f"Al Roe,linkedin.com/pub/al-roe/{path}" for path in ("1/2b/3c", "4/5d/6e")]
    assert len(read("\n".join(["Name,LinkedIn", *links])).pool.people) == 2


def test_a_column_that_is_empty_in_a_later_file_still_counts(read):
    pool = read("id,Skills\n1,maps\n").pool
    assert list(read("id,Skills\n2,\n", onto=pool).pool.evidence) == ["Skills"]
