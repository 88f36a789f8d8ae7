<?php

declare(strict_types=1);

namespace Tests\Counting;

use PHPUnit\Framework\Attributes\Group;
use PHPUnit\Framework\Attributes\TestWith;
use Tests\Support\App;
use Tests\Support\Process;
use Tests\Support\Services;
use Tests\Support\Testbed;
use Tests\Support\TestCase;

/** Workers that run as www-data, beside root and a stranger, in folders that they may not write to. */
#[Group('release')]
final class OtherUsersTest extends TestCase
{
    private App $app;

    private Machine $machine;

    protected function setUp(): void
    {
        $this->app = $this->app([...Services::redisQueueEnv(), 'CACHE_STORE' => 'file', 'SESSION_DRIVER' => 'array']);
        $this->machine = new Machine($this->app);
    }

    #[TestWith(['by its mount'])]
    #[TestWith(['by its owner'])]
    public function testAReadOnlyApplicationIsCountedFromAPrivateFolder(string $how): void
    {
        $this->app->env(['LOG_CHANNEL' => 'stderr', 'CACHE_STORE' => 'array']);
        // Building an image leaves the folder there, and root's.
        $this->app->artisan('queen:doctor');
        $machine = new Machine($this->app, isReadOnly: $how === 'by its mount');
        $this->machine = $machine;

        $this->app->processEnv['TMPDIR'] = '/tmp/of-the-workers';
        $machine->run('www-data', 'mkdir', '/tmp/of-the-workers')->succeeded();
        $this->assertStringContainsString('keeps its files in /tmp/queen-monitor-of-', $this->work(40)->errors());
        unset($this->app->processEnv['TMPDIR']);

        $this->assertCounted(40, 'root', 'www-data');
        $this->assertSame(40, $this->page('/queen/jobs')['totals']['processed']);
        $findings = array_column($machine->json('www-data', 'queen:doctor')['findings'], 'level', 'id');
        $this->assertSame(['ok', 'warning', 'ok'], [$findings['spool'], $findings['spool_moved'], $findings['store']]);
        [$private] = glob("{$machine->tmp}/queen-monitor-of-*");
        $name = basename($private);
        $this->assertSame([], $this->ownedByRoot($private));
        $this->assertStringContainsString('Permission denied', $machine->run('nobody', 'ls', "/tmp/{$name}")->errors());

        // After a reboot another user has that name, and a private folder like the application's.
        Process::run(['rm', '-r', $private])->succeeded();
        $alike = preg_replace('/-of-\d+/', '-of-' . posix_getpwnam('nobody')['uid'], $name);
        $script = "mkdir -m 777 /tmp/{$name}; mkdir -m 700 /tmp/{$alike}; touch /tmp/{$alike}/worked-";
        $machine->run('nobody', 'sh', '-ec', $script)->succeeded();
        $machine->artisan('root', 'queen:jobs');
        $this->work(5);

        $this->assertCounted(5, 'root', 'www-data');
        $this->assertSame(
            ["{$machine->tmp}/{$alike}/worked-"],
            glob("{$machine->tmp}/{{$name},{$alike}}/*", GLOB_BRACE),
        );
    }

    public function testAPrivateFolderThatIsCleanedAwayUnderAWorkerComesBackPrivate(): void
    {
        $class = Jobs::write($this->app, 'Cleans', 'exec("rm -r /tmp/queen-monitor-of-*");');
        $this->app->env(['LOG_CHANNEL' => 'stderr', 'CACHE_STORE' => 'array'])->run("{$class}::dispatch()");

        $this->work(2, more: 1);

        $this->assertSame(
            [0o700],
            array_map(static fn($path) => fileperms($path) & 0o7777, glob("{$this->machine->tmp}/queen-monitor-of-*")),
        );
        $this->assertSame(3, $this->machine->json('www-data', 'queen:jobs')['totals']['processed']);
    }

    public function testRootLeavesNothingThatTheOwnerOfStorageCannotWrite(): void
    {
        // One alert is mailed to the log, through a compiled view. The other route's fault is logged.
        $this->app->env([
            'QUEEN_NOTIFY_MAIL' => 'ops@example.com',
            'QUEEN_MONITOR_WEBHOOK' => 'http://127.0.0.1:' . Testbed::freePort(),
        ]);
        $this->app->env(['QUEEN_TAGS' => 'perhaps', 'QUEEN_MONITOR_LOG_CHANNEL' => 'daily']);
        $this->giveStorageToTheWorkers();
        $storage = "{$this->app->path}/storage";

        foreach ([
            ['queen:status'],
            ['queen:doctor'],
            ['queen:history'],
            ['queen:check', '--test'],
            ['queen:check'],
        ] as $command) {
            $this->machine->artisan('root', ...$command);
            $this->assertSame([], $this->ownedByRoot($storage), $command[0]);
        }
        $this->work(23);
        $this->assertCounted(23, 'root', 'www-data');

        Process::run(['sh', '-c', 'rm logs/laravel-*.log'], $storage)->succeeded();
        $this->app->run('App\Fleet\Task::dispatch()');
        Process::run(['sh', '-c', 'rm -r framework/cache/data/*'], $storage);
        $this->machine->artisan('root', 'queue:work', '--once')->succeeded();
        $this->machine->artisan('root', 'queen:check');
        $this->assertSame([], $this->ownedByRoot($storage));
        foreach ([
            'logs/laravel.log',
            'logs/laravel-*.log',
            'framework/views/*.php',
            'framework/cache/{data,queen-monitor}/*/*/*',
        ] as $made) {
            $this->assertNotEmpty(glob("{$storage}/{$made}", GLOB_BRACE), $made);
        }
        $this->assertCounted(24, 'www-data');
        // A stranger is shown the workers' figures or an error, and never the zeros of a folder of its own.
        $this->assertSame(24, $this->machine->json('nobody', 'queen:jobs')['totals']['processed'] ?? 24);
        $this->assertSame([], glob("{$this->machine->tmp}/queen-monitor-of-*"));
    }

    #[TestWith(['www-data', 'queen-monitor framework/cache/queen-monitor'])]
    #[TestWith(['www-data', 'queen-monitor/spool-* queen-monitor/*.sqlite framework/cache/queen-monitor/*'])]
    #[TestWith(['root', 'queen-monitor framework/cache/queen-monitor'])]
    public function testWhatAnEarlierReleaseLeftToRootIsMendedByWhoeverComesNext(string $next, string $roots): void
    {
        $storage = "{$this->app->path}/storage";
        $this->work(3, user: 'root');
        $this->machine->artisan('root', 'queen:check');
        $this->giveStorageToTheWorkers();
        Process::run(['sh', '-c', "chown -R root:root {$roots}"], $storage)->succeeded();

        $this->machine->artisan($next, 'queen:check');
        $this->assertStringNotContainsString('Queen Monitor', $this->work(23)->text() . $this->app->log());

        $this->assertCounted(26, 'www-data');
        $this->assertNotEmpty(glob("{$storage}/framework/cache/queen-monitor/*/*/*"));
        $this->assertSame([], $this->ownedByRoot("{$storage}/framework/cache/queen-monitor"));
        $this->assertSame([], glob("{$this->machine->tmp}/queen-monitor-of-*"));
        $this->assertCounted(26, 'root');
        $this->assertSame([], preg_grep('~/framework/~', $this->ownedByRoot($storage), PREG_GREP_INVERT));
    }

    public function testWorkersThatWriteThroughTheGroupOfStorageStillCanAfterRoot(): void
    {
        $class = Jobs::write($this->app, 'Logs', '\Log::info("Shipped");');
        $this->app->env(['QUEEN_MONITOR_WEBHOOK' => 'http://127.0.0.1:' . Testbed::freePort()]);
        Process::run(
            ['sh', '-ec', 'chown -R nobody:www-data storage; chmod -R g+w storage'],
            $this->app->path,
        )->succeeded();
        $this->machine->artisan('root', 'queen:check', '--test');
        $this->machine->artisan('root', 'queen:doctor');
        $this->assertStringContainsString('Could not send', $this->app->log());
        $this->app->run("{$class}::dispatch()");

        $this->work(2, more: 1);

        $this->assertStringContainsString('Shipped', $this->app->log());
        $this->assertCounted(3, 'www-data');
        $this->assertSame([], glob("{$this->machine->tmp}/queen-monitor-of-*"));
    }

    private function giveStorageToTheWorkers(): void
    {
        Process::run(['chown', '-R', 'www-data', 'storage'], $this->app->path)->succeeded();
    }

    private function work(int $jobs, int $more = 0, string $user = 'www-data'): Process
    {
        $this->app->run("for (\$n = 0; \$n < {$jobs}; \$n++) App\\Fleet\\Task::dispatch()");
        $worker = $this->machine->artisan($user, 'queue:work', '--stop-when-empty', '--sleep=0')->succeeded();
        $this->assertSame($jobs + $more, substr_count($worker->output(), 'DONE'), $worker->text());

        return $worker;
    }

    private function assertCounted(int $jobs, string ...$users): void
    {
        foreach ($users as $user) {
            $report = $this->machine->json($user, 'queen:jobs');
            $this->assertSame($jobs, $report['totals']['processed'] ?? $report, $user);
            $this->assertCount($jobs, $this->machine->json($user, 'queen:history', '--limit=100')['attempts'], $user);
        }
    }

    private function page(string $path): array
    {
        $address = '127.0.0.1:' . Testbed::freePort();
        $server = $this->machine->start('www-data', PHP_BINARY, '-S', $address, '-t', 'public', 'public/index.php');
        $this->eventually(static fn() => str_contains($server->text(), 'started'));
        $asJson = stream_context_create(['http' => ['header' => 'Accept: application/json']]);

        return json_decode(file_get_contents("http://{$address}{$path}", context: $asJson), true);
    }

    /** @return list<string> */
    private function ownedByRoot(string $folder): array
    {
        return array_filter(explode("\n", Process::run(['find', $folder, '-user', 'root'])->succeeded()->output()));
    }
}
