<?php

declare(strict_types=1);

namespace Tests\Installation;

use Tests\Support\Process;
use Tests\Support\Testbed;
use Tests\Support\TestCase;

/** bin/publish, against a bare repository on this machine. */
final class PublishTest extends TestCase
{
    public function testItAddsEachVersionAndNoFaultChangesWhatIsPublished(): void
    {
        [$clone, $remote, $first] = [Release::clone(), Testbed::folder(), 'v' . Release::version()];
        Release::git($remote, 'init', '--bare', '--initial-branch=main');
        $refs = static fn(): string => Release::git($remote, 'for-each-ref');
        $tree = static fn(string $in, string $name): string => Release::git($in, 'rev-parse', $name);

        Release::publish($clone, $remote)->succeeded();
        $this->assertSame($tree($clone, 'HEAD:laravel-bridge'), $tree($remote, "{$first}^{tree}"));
        $published = $refs();
        Release::publish($clone, $remote)->succeeded();

        $assertRefused = function (Process $run, string $cause) use ($refs, $published): void {
            $this->assertNotSame(0, $run->exitCode);
            $this->assertStringContainsString($cause, $run->errors());
            $this->assertSame($published, $refs());
        };
        $assertRefused(Release::publish($clone, ''), 'usage');
        file_put_contents("{$clone}/laravel-bridge/README.md", "More.\n", FILE_APPEND);
        $assertRefused(Release::publish($clone, $remote), 'commit these first');
        Release::git($clone, 'commit', '--all', '--message=More');
        $assertRefused(Release::publish($clone, $remote), 'Raise the version');
        Process::run(['sed', '-i', 's/^version = .*/version = "7.8.9"/', 'Cargo.toml'], $clone)->succeeded();
        Release::git($clone, 'commit', '--all', '--message=Next');
        $assertRefused(Release::publish($clone, "{$remote}/missing"), 'does not appear to be a git repository');
        $assertRefused(Release::publish($clone, Release::clone()), 'holds the whole project');
        $assertRefused(Release::publish($clone, $remote, $this->gitThatMakesNoCommit('echo no >&2; exit 1')), 'no');
        $assertRefused(Release::publish($clone, $remote, $this->gitThatMakesNoCommit('exit 0')), 'made no commit');

        Release::publish($clone, $remote)->succeeded();
        $this->assertSame($tree($clone, 'HEAD:laravel-bridge'), $tree($remote, 'v7.8.9^{tree}'));
        $this->assertSame([$tree($remote, 'v7.8.9'), $tree($remote, $first)], [
            $tree($remote, 'main'),
            $tree($remote, 'main^'),
        ]);
    }

    private function gitThatMakesNoCommit(string $instead): array
    {
        $folder = Testbed::folder();
        file_put_contents("{$folder}/git", <<<SH
            #!/bin/sh
            if [ "\$1" = commit-tree ]; then {$instead}; fi
            PATH=\${PATH#*:} exec git "\$@"
            SH);
        chmod("{$folder}/git", 0o755);

        return ['PATH' => "{$folder}:" . getenv('PATH')];
    }
}
