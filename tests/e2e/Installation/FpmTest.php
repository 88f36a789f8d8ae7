<?php

declare(strict_types=1);

namespace Tests\Installation;

use PHPUnit\Framework\Attributes\Group;
use Tests\Support\Fpm;
use Tests\Support\Testbed;
use Tests\Support\TestCase;

#[Group('release')]
final class FpmTest extends TestCase
{
    /** One request in this many runs jobs, as a page that calls `queue:work` does. The others read a report. */
    private const WORK_EVERY = 20;

    private Fpm $fpm;

    private string $folder;

    private int $processed = 0;

    public function testThousandsOfRequestsAndAReloadLeaveNothingBehind(): void
    {
        [$this->fpm, $this->folder] = [new Fpm(), Testbed::folder()];
        $this->awaitStarts(1);
        $untouched = $this->child();
        $this->serve(500);
        $warm = $this->child();

        $this->serve(3000);

        $after = $this->eventually(fn() => ($child = $this->child())['threads'] === 1 ? $child : false);
        $this->assertSame($untouched['pid'], $after['pid']);
        $this->assertLessThanOrEqual($untouched['files'], $after['files']);
        $this->assertLessThan(512, $after['kilobytes'] - $warm['kilobytes']);

        $this->fpm->master->signal(SIGUSR2);
        $this->awaitStarts(2);
        $this->serve(500);

        $this->assertNotSame($untouched['pid'], $this->child()['pid']);
        $this->assertCount(1, glob("/proc/{$this->fpm->master->pid}/task/*"));
        $this->assertSame(0, $this->fpm->master->signal(SIGQUIT)->wait()->exitCode);
        $this->assertDoesNotMatchRegularExpression('/WARNING|ERROR|ALERT/', $this->fpm->log());
    }

    private function serve(int $requests): void
    {
        for ($request = 0; $request < $requests; $request++) {
            $jobs = ($request % self::WORK_EVERY) === 0 ? 3 : 0;
            $this->processed += $jobs;
            $this->assertSame(
                $jobs === 0 ? "{\"Invoice\":{$this->processed}}" : '',
                $this->fpm->get(__DIR__ . '/scripts/count.php', ['folder' => $this->folder, 'jobs' => $jobs]),
            );
        }
    }

    private function child(): array
    {
        return json_decode($this->fpm->get(__DIR__ . '/scripts/process.php'), true);
    }

    private function awaitStarts(int $starts): void
    {
        $this->eventually(fn() => $this->assertSame(
            $starts,
            substr_count($this->fpm->log(), 'ready to handle connections'),
            $this->fpm->log() . $this->fpm->master->text(),
        ));
    }
}
