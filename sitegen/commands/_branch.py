"""Pushes a site to a branch with git's plumbing, so the working tree, the index and local branches stay as they are.

The new commit goes on top of the remote's and is never forced. As in an output folder, only files that sitegen
put there are deleted, which keeps a CNAME.
"""

import os
import re
import subprocess
from collections.abc import Mapping
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory

from sitegen.problems import Refused, WrongCall
from sitegen.storage.files import folders_of
from sitegen.storage.output import MANIFEST, manifest_of, paths_in

_LARGEST_FILE = 100 * 2**20
_LARGEST_SITE = 2**30
_SUBJECT = "Publish the site"
_MARK = "Built-by: sitegen"
_MOVE_IT = "rename or delete it there, or give the page another address"
_NOBODY = {"NAME": "sitegen", "EMAIL": "sitegen@localhost"}


class Branch:
    def __init__(self, root: Path, remote: str, name: str) -> None:
        """Looks at the remote now, so that a push made while the site is being built is noticed."""
        self._root, self._remote, self._ref = root, remote, f"refs/heads/{name}"
        self._git("rev-parse", "--git-dir", failure=f"{root} is not in a git repository; run `git init` there")
        if remote.startswith("-") or not self._succeeds("check-ref-format", self._ref):
            raise WrongCall(f"`{remote}` and `{name}` are not the names of a remote and a branch")
        self._tip = self._remote_tip()
        self.is_new = not self._tip
        if self._tip:
            self._git("fetch", "--quiet", "--no-tags", "--no-write-fetch-head", "--refmap=", remote, self._ref)
        self._tree = self._entries(self._tip)
        is_source = MANIFEST not in self._tree and any(
            f"/{path}".endswith("/pyproject.toml") or path.startswith("content/") for path in self._tree
        )
        if is_source or self._git("branch", "--show-current") == name:
            raise Refused(f"`{name}` is the current branch or holds sources; choose another with --branch")

    def publish(self, files: Mapping[str, bytes], dry_run: bool) -> int:
        """Returns how many files changed."""
        if self.is_on_github:
            _require_within_limits(files)
        last = self._tip and self._git("rev-list", "-1", f"--grep=^{_MARK}$", self._tip)
        own = self._written_by(last or self._tip)
        with TemporaryDirectory() as scratch:
            kept = {path: entry for path, entry in self._tree.items() if path not in own or path == "CNAME"}
            tree = kept | self._stored({**files, MANIFEST: manifest_of(files)}, Path(scratch))
            changed = {path for path in tree.keys() | self._tree.keys() if tree.get(path) != self._tree.get(path)}
            if "sitemap.xml" in changed - tree.keys():
                raise Refused("without the site's address this would delete its sitemap; give --url, or set `url`")
            _refuse_to_displace(kept, files)
            if own:  # the first publish replaces another generator's pages
                self._refuse_to_overwrite(changed & self._tree.keys(), own, last)
            if changed and not dry_run:
                self._push(self._commit(tree, Path(scratch, "index")))
        return len(changed)

    @cached_property
    def is_on_github(self) -> bool:
        address = self._git("ls-remote", "--get-url", self._remote)
        return re.search(r"(?:^|[@./\\])github\.com[:/\\]", address) is not None

    def _remote_tip(self) -> str:
        failure = f"the remote `{self._remote}` cannot be reached"
        rows = map(str.split, self._git("ls-remote", self._remote, self._ref, failure=failure).splitlines())
        return next((commit for commit, ref in rows if ref == self._ref), "")

    def _push(self, commit: str) -> None:
        failure = f"the push to `{self._remote}` failed, and nothing was published; git says:"
        try:
            self._git("push", "--quiet", "--no-follow-tags", self._remote, f"{commit}:{self._ref}", failure=failure)
        except Refused:
            tip = self._tip
            with suppress(Refused):
                tip = self._remote_tip()
            if tip not in (self._tip, commit):
                raise Refused("somebody else pushed first, and nothing was overwritten; run this again") from None
            raise

    def _written_by(self, commit: str) -> set[str]:
        """The files that sitegen had put on the branch, as of a commit."""
        if MANIFEST not in self._entries(commit):
            return set()
        return paths_in(self._git("cat-file", "blob", f"{commit}:{MANIFEST}").encode()) | {MANIFEST}

    def _refuse_to_overwrite(self, replaced: set[str], own: set[str], last: str) -> None:
        published = self._entries(last) if last else self._tree
        for path in sorted(replaced):
            if path not in own:
                raise Refused(f"{path} on the branch was not written by sitegen, and would be overwritten; {_MOVE_IT}")
            if self._tree[path] != published.get(path):
                raise Refused(
                    f"somebody changed {path} on the branch after the last publish, and this would overwrite it; "
                    "carry the change into the sources and revert it there"
                )

    def _entries(self, commit: str) -> dict[str, str]:
        """Each file's mode, type and hash, by path."""
        rows = self._git("ls-tree", "-r", "-z", "--full-tree", commit).split("\0") if commit else []
        return {row.partition("\t")[2]: row.partition("\t")[0] for row in rows if row}

    def _stored(self, files: Mapping[str, bytes], scratch: Path) -> dict[str, str]:
        copies = [scratch / str(number) for number in range(len(files))]
        for copy, content in zip(copies, files.values(), strict=True):
            copy.write_bytes(content)
        hashes = self._git("hash-object", "-w", "--no-filters", "--stdin-paths", input="\n".join(map(str, copies)))
        return {path: f"100644 blob {hash}" for path, hash in zip(files, hashes.split(), strict=True)}

    def _commit(self, tree: Mapping[str, str], index: Path) -> str:
        env = {"GIT_INDEX_FILE": str(index)}
        if not self._succeeds("var", "GIT_COMMITTER_IDENT"):  # as on a fresh CI machine
            env |= {f"GIT_{role}_{key}": value for role in ("AUTHOR", "COMMITTER") for key, value in _NOBODY.items()}
        self._git(
            "update-index", "-z", "--index-info", input="".join(f"{e}\t{path}\0" for path, e in tree.items()), env=env
        )
        parent = ["-p", self._tip] if self._tip else []
        return self._git("commit-tree", self._git("write-tree", env=env), *parent, "-m", _SUBJECT, "-m", _MARK, env=env)

    def _succeeds(self, *arguments: str) -> bool:
        return subprocess.run(["git", *arguments], cwd=self._root, capture_output=True, check=False).returncode == 0

    def _git(self, *arguments: str, input: str = "", env: Mapping[str, str] = {}, failure: str = "git failed") -> str:
        try:
            run = subprocess.run(
                ["git", *arguments],
                cwd=self._root,
                input=input.encode(),
                env={**os.environ, **env},
                capture_output=True,
                check=False,
            )
        except FileNotFoundError:
            raise Refused("publishing needs git, which is not installed") from None
        if run.returncode:
            raise Refused(f"{failure}\n{run.stderr.decode(errors='replace').strip()}")
        return run.stdout.decode(errors="surrogateescape").strip()


def _require_within_limits(files: Mapping[str, bytes]) -> None:
    """GitHub would say so only after the upload, or take the push and not serve the site."""
    largest = max(files, key=lambda path: len(files[path]))
    size = len(files[largest])
    if size > _LARGEST_FILE:
        raise Refused(
            f"{largest} has {size / 2**20:,.1f} MiB, and GitHub takes no file over 100 MiB; host it elsewhere"
        )
    total = sum(map(len, files.values()))
    if total > _LARGEST_SITE:
        raise Refused(
            f"the site has {total / 2**30:.2f} GB, and Pages serves at most 1 GB; its largest file is {largest}"
        )


def _refuse_to_displace(kept: Mapping[str, str], files: Mapping[str, bytes]) -> None:
    """git drops a file in silence to make room for a folder of its name, and a folder for a file."""
    folders = {folder for path in files for folder in folders_of(path)}
    for path in sorted(kept):
        if path in folders or any(folder in files for folder in folders_of(path)):
            raise Refused(f"{path} on the branch was not written by sitegen, and is in the way; {_MOVE_IT}")
