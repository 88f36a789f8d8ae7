<?php

declare(strict_types=1);

namespace Tests\Fleet;

use PHPUnit\Framework\Attributes\Group;
use PHPUnit\Framework\Attributes\TestWith;
use Tests\Counting\Jobs;
use Tests\Support\App;
use Tests\Support\Process;
use Tests\Support\Services;

/** Processes that take one job each, in a pod whose disk goes with it. */
final class ShortLivedTest extends FleetTestCase
{
    private const JOBS = 5;

    public function testEveryJobReachesTheStoreAndTheHistoryBeforeThePodIsDeleted(): void
    {
        $env = Services::storeEnv('postgres');
        [$pod, $web] = [$this->app($env), $this->app($env)];
        $this->runOneByOne($pod);
        $this->delete($pod);
        $this->assertCounted(5, $web);

        // The last job's process is kept from its turn to send until the signal comes, to the whole process group.
        $pod = $this->app($env)->write('routes/console.php', <<<'PHP'
            <?php
            Queue::after(function () {
                $signal = 'touch held; for _ in $(seq 500); do [ ! -e store.wait ] || break; sleep 0.01; done; kill -TERM 0';
                [$spool] = glob(storage_path('queen-monitor/spool-*'));
                Queue::size() === 0 && exec("cd {$spool}; flock sender.lock sh -c '{$signal}' >/dev/null 2>&1 &
                    until [ -e held ]; do sleep 0.01; done");
            });
            PHP);
        $pod->run('for ($n = 0; $n < 10; $n++) App\Fleet\Task::dispatch()');
        $this->assertSame(128 + SIGTERM, $pod->start('queue:listen', '--sleep=1')->wait()->exitCode);
        $this->eventually(fn() => $this->assertCounted(15, $web), 20);
    }

    #[Group('release')]
    public function testAListenerThatEndsWithItsJobsTimeoutSendsThatAttempt(): void
    {
        $env = Services::storeEnv('redis');
        [$pod, $web] = [$this->app($env), $this->app($env)];
        $class = Jobs::write($pod, 'Hangs', 'sleep(600);');
        $pod->run("{$class}::dispatch()");

        $pod->artisan('queue:listen', '--timeout=8');

        $this->assertSame([$class => ['timed_out' => 1]], $web->outcomes());
        $this->assertSame([], $web->json('queen:workers')['workers']);
    }

    #[TestWith(['store'])]
    #[TestWith(['history'])]
    public function testAServerThatHangsIsWaitedForOnlyOnceInTenSeconds(string $hanging): void
    {
        $silent = stream_socket_server('tcp://127.0.0.1:0');
        $port = (int) explode(':', stream_socket_get_name($silent, false))[1];
        $env = [...Services::storeEnv('redis'), ...Services::historyEnv('postgres')];
        $wrong = $hanging === 'store'
            ? ['REDIS_PORT' => $port]
            : ['SHARED_DB_URL' => "pgsql://app@127.0.0.1:{$port}/app"];
        [$pod, $web, $started] = [$this->app([...$env, ...$wrong]), $this->app($env), time()];

        $this->runOneByOne($pod);

        for ($waits = 0; self::hasCaller($silent); $waits++) {
            fclose(stream_socket_accept($silent));
        }
        $this->assertContains($waits, range(1, 1 + intdiv(time() + 1 - $started, 10)));
        $this->assertSame($hanging === 'store' ? 0 : 5, $this->report($web)['totals']['processed']);
        $this->assertCounted(5, $pod->env($env));
    }

    private function runOneByOne(App $pod): void
    {
        $pod->run('for ($n = 0; $n < ' . self::JOBS . '; $n++) App\Fleet\Task::dispatch()');
        for ($n = 0; $n < self::JOBS; $n++) {
            $this->assertStringContainsString('DONE', $pod->artisan('queue:work', '--once')->succeeded()->output());
        }
    }

    private static function hasCaller($server): bool
    {
        [$read, $none] = [[$server], null];

        return stream_select($read, $none, $none, 0) === 1;
    }

    private function delete(App $pod): void
    {
        Process::run(['rm', '-r', "{$pod->path}/storage/queen-monitor"])->succeeded();
    }

    private function assertCounted(int $jobs, App $host): void
    {
        $this->assertSame($jobs, $this->report($host)['totals']['processed']);
        $this->assertCount($jobs, $host->json('queen:history')['attempts']);
    }
}
