<?php

declare(strict_types=1);

namespace Tests\Alerts;

use PHPUnit\Framework\Attributes\Group;
use Tests\Cures\PrintedCure;
use Tests\Support\App;
use Tests\Support\Process;
use Tests\Support\Testbed;

/** A worker that cannot be heard looks like one that has gone. */
final class StaleFiguresTest extends AlertTestCase
{
    private const ENV = ['QUEEN_MONITOR_STORE' => 'redis', 'QUEEN_WAIT_THRESHOLD' => 9000];

    public function testAFullStoreIsUnknownWithItsCauseAndOneAlert(): void
    {
        $this->ownRedis($port = Testbed::freePort());
        $app = $this->working($port);
        $this->check($app);
        self::redis($port, 'config', 'set', 'maxmemory', '1');

        $this->assertUnknownBecause('maxmemory', $app);
        $this->check($app, exitCode: 1);
        $this->check($app, minutesOn: 2, exitCode: 1);
        $this->assertStringContainsString('maxmemory', $this->lastMail());

        $cure = PrintedCure::of($app, 'stale_figures');
        self::redis($port, 'config', 'set', $cure->take('/maxmemory/'), '0');
        $cure->mended();
        $this->check($app, minutesOn: 3);
        $this->assertTold([
            'Queen Monitor cannot write to its store',
            'Recovered: the store can be read and written again',
        ]);
    }

    public function testEvictedHeartbeatsAreUnknownAndNotMissingWorkers(): void
    {
        $this->ownRedis($port = Testbed::freePort());
        $app = $this->working($port, $worker);
        $worker->signal(SIGSTOP);

        $heartbeat = [
            ...self::redis($port, 'keys', '*monitor/v2/host/*'),
            ...self::redis($port, 'keys', '*v2/workers/*'),
        ];
        $this->assertSame(['2'], self::redis($port, 'del', ...$heartbeat));

        $this->assertUnknownBecause('has lost keys', $elsewhere = $this->elsewhere($app, $port));
        $this->check($elsewhere, exitCode: 1);
        $this->assertTold([]);
    }

    /** It waits for a send to begin, and then for two to be missed. */
    #[Group('release')]
    public function testASenderStoppedWithTheLockIsUnknownOnEveryHost(): void
    {
        $server = $this->ownRedis($port = Testbed::freePort());
        $app = $this->working($port, $stopped);
        $server->signal(SIGSTOP);
        $lock = fopen(glob("{$app->path}/storage/queen-monitor/*/sender.lock")[0], 'r');
        $this->eventually(static fn() => !flock($lock, LOCK_SH | LOCK_NB) || !flock($lock, LOCK_UN));
        $stopped->signal(SIGSTOP);
        $server->signal(SIGCONT);
        $app->start('queue:work', '--timeout=0', '--queue=other');

        $elsewhere = $this->elsewhere($app, $port);
        $this->eventually(fn() => $this->judgement($elsewhere)['verdict'] !== 'healthy');
        $this->assertUnknownBecause('holds the right to send', $elsewhere);
        $this->assertUnknownBecause('holds the right to send', $app);
        $this->check($elsewhere, exitCode: 1);
        $this->check($elsewhere, minutesOn: 1, exitCode: 1);

        $stopped->signal(constant('SIG' . PrintedCure::of($elsewhere, 'stale_figures')->take('/kill -(\w+)/')));
        $this->eventually(fn() => $this->judgement($elsewhere)['verdict'] === 'healthy');
        $this->check($elsewhere, minutesOn: 2);
        $this->assertTold(["Queen Monitor's figures are out of date", 'Recovered: the figures are current again']);
    }

    /** An application with one busy worker that has been heard, and an old job that would raise "no worker". */
    private function working(int $port, mixed &$worker = null): App
    {
        $app = $this->alerting([...self::ENV, 'REDIS_PORT' => $port]);
        $app->run('App\Failures\Mishap::dispatch("hold")');
        $worker = $this->holdingWorker($app);
        $this->backlog($app, ['default' => 600]);
        $this->assertSame('healthy', $this->judgement($app)['verdict']);

        return $app;
    }

    /** Another host of it, with no spool of its own. */
    private function elsewhere(App $app, int $port): App
    {
        return $this->alerting([
            ...self::ENV,
            'REDIS_PORT' => $port,
            'DB_DATABASE' => "{$app->path}/database/database.sqlite",
        ]);
    }

    private function assertUnknownBecause(string $cause, App $app): void
    {
        ['verdict' => $verdict, 'findings' => $findings] = $this->judgement($app);
        $this->assertSame(['unknown', 'stale_figures'], [$verdict, $findings[0]['kind']]);
        $this->assertNotContains('no_workers', array_column($findings, 'kind'));
        foreach (['status', 'queues', 'doctor'] as $command) {
            $text = preg_replace('/\s+/', ' ', $app->artisan("queen:{$command}")->text());
            $this->assertStringContainsString($cause, $text, $command);
        }
    }

    private static function redis(int $port, string ...$command): array
    {
        return explode("\n", trim(Process::run(['redis-cli', '-p', $port, ...$command])->succeeded()->output()));
    }
}
