<?php

declare(strict_types=1);

namespace Tests\Counting;

use PHPUnit\Framework\Attributes\Group;
use Tests\Support\App;
use Tests\Support\Process;
use Tests\Support\Services;
use Tests\Support\Testbed;
use Tests\Support\TestCase;

/** Real workers on a spool that is limited, small, deleted or without locks. */
final class SpoolTest extends TestCase
{
    public function testUnderAFileSizeLimitEveryJobRunsAndIsCounted(): void
    {
        [$app, $class] = $this->withJobs(1500);

        $work = 'ulimit -f 64; exec "$0" artisan queue:work --stop-when-empty --sleep=0 --quiet';
        Process::run(['bash', '-c', $work, PHP_BINARY], $app->path)->succeeded();

        $this->assertSame(
            [],
            preg_grep('/The history cannot be written.*raise its ulimit -f/', Jobs::logged($app), PREG_GREP_INVERT),
        );
        $this->assertSame([$class => ['processed' => 1500]], $app->outcomes());
        $this->assertCount(1000, $app->json('queen:history', '--limit=1000')['attempts']);
    }

    public function testAWorkerWhoseSpoolIsDeletedSavesItsJournalAndSaysSo(): void
    {
        [$app, $class] = $this->withJobs(300, <<<'PHP'
            $this->with === 100 && \Artisan::call('queen:jobs');
            $this->with === 200 && exec('rm -rf storage/queen-monitor/spool-*');
            PHP);

        $app->work('--quiet')->succeeded();

        $this->assertSame([$class => ['processed' => 300]], $app->outcomes());
        $this->assertCount(1, Jobs::logged($app), $app->log());
        $this->assertStringContainsString('was deleted under this worker', Jobs::logged($app)[0]);
    }

    public function testAFolderWhoseLocksDoNotHoldIsNamedAndItsCountsAreRight(): void
    {
        [$app, $class] = $this->withJobs(4, '\Artisan::call("queen:jobs");');
        $library = Testbed::folder() . '/faulty_disk.so';
        Process::run([
            'cc',
            '-shared',
            '-fPIC',
            '-o',
            $library,
            'tests/phpt/faulty_disk.c',
        ], Testbed::root())->succeeded();
        $app->processEnv = ['LD_PRELOAD' => $library, 'DISK_FAULT' => 'flock always succeeds'];
        $named = "{$app->path}/storage/queen-monitor is a poor place for the spool";
        $this->assertStringContainsString($named, $this->doctor($app)['spool_locks']['evidence']);

        $app->work('--max-jobs=2')->succeeded();
        $app->work()->succeeded();

        $this->assertSame([$class => ['processed' => 4]], $app->outcomes());
        $this->assertCount(1, Jobs::logged($app), $app->log());
        $this->assertStringContainsString($named, Jobs::logged($app)[0]);
        $findings = $this->doctor($app);
        $this->assertSame(['ok', 'warning'], [$findings['spool']['level'], $findings['spool_locks']['level']]);
    }

    #[Group('release')]
    public function testFiveBusyWorkersOnASmallVolumeLoseNothing(): void
    {
        [$app, $class] = $this->withJobs(200_000);

        $report = $this->onASmallVolume($app, 'for n in 1 2 3 4 5; do work & done; wait');

        $this->assertSame([200_000, 0], [$report['totals']['processed'], $report['dropped']]);
        $this->assertSame([], Jobs::logged($app));
    }

    #[Group('release')]
    public function testAVolumeThatOthersFillStillLetsItsJournalsBeSent(): void
    {
        [$app] = $this->withJobs(3000, '$this->with === 2000 && posix_kill(getmypid(), SIGKILL);');

        $report = $this->onASmallVolume($app, 'work; cat /dev/zero >volume/filler; work');

        $totals = $report['totals'];
        // The second worker has only the room that the first one's last journal gave up.
        $this->assertGreaterThanOrEqual(1999, $totals['processed']);
        $this->assertSame([2999, 1], [$totals['processed'] + $report['dropped'], $totals['crashed']]);
    }

    #[Group('release')]
    public function testAVolumeThatFillsUnderAMappedJournalEndsNoWorker(): void
    {
        [$app] = $this->withJobs(6000, <<<'PHP'
            $this->with === 500 && exec('cat /dev/zero >volume/filler 2>&1');
            $this->with === 500 && copy('/proc/self/maps', 'maps');
            $this->with === 2500 && unlink('volume/filler');
            PHP);

        $report = $this->onASmallVolume($app, 'work || exit', megabytes: 128);

        $this->assertStringContainsString('.journal', $app->read('maps'));
        $this->assertSame([6000, 0], [
            $report['totals']['processed'] + $report['dropped'],
            $report['totals']['crashed'],
        ]);
        $this->assertGreaterThanOrEqual(4000, $report['totals']['processed']);
        $this->assertStringContainsString('No space left', implode("\n", Jobs::logged($app)));
    }

    /** @return array{App, string} An application whose queue, store and cache need no file, and its jobs' class. */
    private function withJobs(int $jobs, string $handle = ''): array
    {
        $app = $this->app([...Services::storeEnv('redis'), ...Services::redisQueueEnv(), 'CACHE_STORE' => 'array']);
        $class = Jobs::write($app, 'Numbered', $handle, 'function tags() { return [str_repeat("t", 100)]; }');
        $app->run("for (\$n = 1; \$n <= {$jobs}; \$n++) Queue::push(new {$class}(\$n))");

        return [$app, $class];
    }

    private function doctor(App $app): array
    {
        $findings = json_decode($app->artisan('queen:doctor', '--json')->output(), true)['findings'];

        return array_column($findings, null, 'id');
    }

    /** Runs `$script` with the spool on a volume that only it can see, and gives the report that follows it. */
    private function onASmallVolume(App $app, string $script, int $megabytes = 16): array
    {
        $app->env(['QUEEN_MONITOR_PATH' => 'volume/monitor']);
        $script = <<<SH
            mkdir volume && mount -t tmpfs -o size={$megabytes}m none volume || exit
            work() { "\$0" artisan queue:work --stop-when-empty --sleep=0 --quiet; }
            {$script}
            "\$0" artisan queen:jobs --json
            SH;
        $command = ['unshare', '--map-root-user', '--mount', 'bash', '-c', $script, PHP_BINARY];

        return json_decode(Process::run($command, $app->path, seconds: 1500)->succeeded()->output(), true);
    }
}
