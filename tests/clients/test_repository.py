import subprocess

import pytest

from domain.core.limits import Limits
from domain.core.scopes import check_path
from synaptome.cli.options import repository_scope, working_scope


def git(folder, *arguments):
    folder.mkdir(parents=True, exist_ok=True)
    author = ("-c", "user.name=t", "-c", "user.email=t@example.com", "-c", "commit.gpgsign=false")
    subprocess.run(["git", *author, *arguments], cwd=folder, check=True, capture_output=True)
    return folder


def test_a_repository_has_one_scope_wherever_it_is_entered(tmp_path):
    shop = git(tmp_path / "shop", "init")
    scope = repository_scope(shop)
    assert scope.startswith("projects/shop-")
    git(shop, "commit", "--allow-empty", "--message=first")
    git(shop, "worktree", "add", tmp_path / "hotfix")
    (shop / "a" / "b").mkdir(parents=True)
    (tmp_path / "link").symlink_to(shop / "a")
    entries = (shop, shop / "a" / "b", tmp_path / "hotfix", tmp_path / "link")
    assert set(map(repository_scope, entries)) == {scope}
    assert working_scope(shop, "team") == f"team/{scope}"


def test_repositories_of_one_name_differ_even_when_nested(tmp_path):
    folders = [git(tmp_path / path, "init") for path in ("shop", "other/shop", "shop/vendor/shop")]
    assert len(set(map(repository_scope, folders))) == 3


@pytest.mark.parametrize("name", ["my shop\n(2)", "...", "日本語", "x" * 250])
def test_any_name_gives_a_valid_path(tmp_path, name):
    scope = repository_scope(git(tmp_path / name, "init"))
    check_path(scope, Limits())
    assert scope.count("/") == 1


@pytest.mark.parametrize("pointer", [b"gitdir: gone", b"", b"\xff\x00"])
def test_a_broken_pointer_is_no_repository(tmp_path, pointer):
    (tmp_path / ".git").write_bytes(pointer)
    assert repository_scope(tmp_path) is None
    assert working_scope(tmp_path, "") == "personal"
