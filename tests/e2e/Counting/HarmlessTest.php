<?php

declare(strict_types=1);

namespace Tests\Counting;

use Tests\Support\App;
use Tests\Support\Testbed;
use Tests\Support\TestCase;

/** Whatever is wrong with monitoring, jobs run, `failed_jobs` is written, and one line says why. */
final class HarmlessTest extends TestCase
{
    private const COUNTED = ['App\Jobs\Bad' => ['failed' => 1], 'App\Jobs\Good' => ['processed' => 2]];

    public function testWithoutTheExtension(): void
    {
        $app = $this->app();
        $app->phpOptions = ['-n'];

        $this->assertJobsRunAndOneLineSays('extension is not loaded', $app);
        $this->assertCommandFails('extension=queen_monitor', $app);
    }

    public function testProcessesThatTakeOneJobEachDoNotRepeatTheLine(): void
    {
        $app = $this->app();
        $app->phpOptions = ['-n'];

        array_map(static fn() => $app->artisan('queue:work', '--once', '--sleep=0')->succeeded(), [1, 2]);

        $this->assertCount(1, Jobs::logged($app));
    }

    public function testWithASpoolThatCannotBeWrittenAndAStoreThatCannotBeReached(): void
    {
        $app = $this->app(['QUEEN_URL' => 'http://127.0.0.1:' . Testbed::freePort()])->write(
            'storage/queen-monitor',
            'a file',
        );

        $this->assertJobsRunAndOneLineSays('QUEEN_MONITOR_PATH', $app);
        $this->assertCommandFails('cannot be reached', $app);
    }

    public function testWithADiskThatFills(): void
    {
        $app = $this->app();
        Jobs::write($app, 'Good', '');
        // Between these two, no file of the worker can grow.
        Jobs::write($app, 'Fills', 'pcntl_signal(SIGXFSZ, SIG_IGN); posix_setrlimit(POSIX_RLIMIT_FSIZE, 1, -1);');
        Jobs::write($app, 'Frees', 'posix_setrlimit(POSIX_RLIMIT_FSIZE, -1, -1);');
        $app->env(\Tests\Support\Services::redisQueueEnv() + ['CACHE_STORE' => 'array']);
        $app->run(
            'foreach (["Good", "Fills", "Good", "Good", "Frees", "Good"] as $job) ("App\\\\Jobs\\\\{$job}")::dispatch()',
        );

        $app->work('--quiet')->succeeded();

        $once = ['processed' => 1];
        $this->assertSame(
            ['App\Jobs\Fills' => $once, 'App\Jobs\Frees' => $once, 'App\Jobs\Good' => ['processed' => 4]],
            $app->outcomes(),
        );
    }

    public function testWithACorruptSqliteFile(): void
    {
        $garbage = str_repeat('not a database ', 1000);
        $app = $this->app()->write('storage/queen-monitor/monitor.sqlite', $garbage);

        $this->assertJobsRunAndOneLineSays('set aside', $app);

        $this->assertSame(
            [$garbage],
            array_map(file_get_contents(...), glob("{$app->path}/storage/queen-monitor/*.damaged")),
        );
        $this->assertSame(self::COUNTED, $app->outcomes());
        $this->assertStringContainsString('set aside', $app->artisan('queen:jobs')->text());
    }

    public function testWithAMeaninglessSetting(): void
    {
        $app = $this->app(['QUEEN_JOB_METRICS' => 'perhaps']);

        $this->assertJobsRunAndOneLineSays('QUEEN_JOB_METRICS is "perhaps", but must be true or false', $app);
        $this->assertSame(self::COUNTED, $app->outcomes());
        $this->assertStringContainsString('QUEEN_JOB_METRICS', $app->json('queen:jobs')['warnings'][0]);
    }

    public function testWithMalformedPayloads(): void
    {
        $app = $this->app();
        $class = Jobs::write($app, 'Good', '');
        $app->run("Queue::pushRaw('not JSON'); Queue::pushRaw('{\"a\":1}'); {$class}::dispatch()");

        Jobs::drain($app);

        $this->assertSame(['(unknown)' => ['failed' => 2], $class => ['processed' => 1]], $app->outcomes());
        $this->assertSame([], Jobs::logged($app));
    }

    public function testAProcessThatOnlyDispatchesAndRunsSyncJobsStartsNothing(): void
    {
        $app = $this->app();
        $class = Jobs::write($app, 'Good', '');

        $threads = $app->run("{$class}::dispatch(); {$class}::dispatchSync(); return count(glob('/proc/self/task/*'))");

        $this->assertSame(1, $threads);
        $this->assertDirectoryDoesNotExist("{$app->path}/storage/queen-monitor");
    }

    public function testTheWebServerSharesTheFilesWithWorkersThroughTheirGroup(): void
    {
        $app = $this->app();
        $class = Jobs::write($app, 'Good', 'umask(0o077);');
        $app->run("{$class}::dispatch()");

        $app->work();

        foreach (glob("{$app->path}/storage/queen-monitor{,/*,/*/*}", GLOB_BRACE) as $path) {
            $this->assertSame(is_dir($path) ? 0o2070 : 0o060, fileperms($path) & 0o2070, $path);
        }
    }

    private function assertJobsRunAndOneLineSays(string $words, App $app): void
    {
        Jobs::write($app, 'Good', '$this->note("ran");');
        Jobs::write($app, 'Bad', 'throw new RuntimeException();');
        $app->run('App\Jobs\Good::dispatch(); App\Jobs\Bad::dispatch(); App\Jobs\Good::dispatch()');

        $app->work()->succeeded();

        $this->assertSame("ran\nran\n", $app->read('storage/notes'));
        $this->assertSame(1, $app->run('return DB::table("failed_jobs")->count()'));
        $this->assertCount(1, Jobs::logged($app), implode("\n", Jobs::logged($app)));
        $this->assertStringContainsString($words, Jobs::logged($app)[0]);
    }

    private function assertCommandFails(string $words, App $app): void
    {
        foreach ([$app->artisan('queen:jobs'), $app->artisan('queen:jobs', '--json')] as $command) {
            $this->assertSame(1, $command->exitCode);
            $this->assertStringContainsString($words, $command->text());
        }
    }
}
