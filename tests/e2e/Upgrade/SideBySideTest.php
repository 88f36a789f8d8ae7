<?php

declare(strict_types=1);

namespace Tests\Upgrade;

use PHPUnit\Framework\Attributes\DataProvider;
use PHPUnit\Framework\Attributes\Group;
use Tests\Alerts\Receivers;
use Tests\Counting\Jobs;
use Tests\Support\App;
use Tests\Support\Process;

/** Workers and readers of both releases at once, as during every deploy. */
#[Group('release')]
final class SideBySideTest extends UpgradeTestCase
{
    /** SQLite serves one host. */
    public static function fleets(): array
    {
        return [
            'sqlite, one host' => ['sqlite', true],
            'redis, one host' => ['redis', true],
            'redis, two hosts' => ['redis', false],
            'queen, one host' => ['queen', true],
            'queen, two hosts' => ['queen', false],
        ];
    }

    #[DataProvider('fleets')]
    public function testTheNewReadersTotalsAreExactAndTheOldCommandsWork(string $store, bool $onOneHost): void
    {
        [$old, $new] = $this->deployments($store, $onOneHost);
        $start = static fn(App $app, string $own): Process => $app->start(
            'queue:work',
            "--queue={$own},default",
            '--sleep=0.1',
        );
        $workers = [$start($old, 'old'), $start($old, 'old'), $start($new, 'new'), $start($new, 'new')];
        $this->assertNoCounterFell($old);

        foreach (range(1, 3) as $_) {
            foreach (['old' => $old, 'new' => $new] as $queue => $app) {
                $this->dispatch($app, ['succeed' => 20, 'throw' => 2], $queue);
                $this->dispatch($app, ['succeed' => 100]);
            }
            // Both publish and fold, at the same time.
            $readers = [$old->start('queen:jobs'), $new->start('queen:jobs'), $old->start('queen:failures')];
            array_map(static fn(Process $reader) => $reader->wait()->succeeded(), $readers);
            $this->assertNoCounterFell($new);
        }
        $this->eventually(fn() => $this->assertCount(4, $new->json('queen:workers')['workers']));
        $this->assertReleasedCommandsWork($old);

        $this->eventually(static fn() => $new->run('return DB::table("jobs")->count()') === 0);
        $this->dispatch($old, ['kill' => 1], 'old');
        $this->dispatch($new, ['kill' => 1], 'new');
        $this->eventually(static fn() => count(array_filter($workers, static fn($own) => $own->isRunning())) === 2);
        array_map(static fn(Process $worker) => $worker->stop(), $workers);
        // On a host of its own, only a process of the release can send what its killed worker left.
        $onOneHost || $old->json('queen:jobs');

        $this->assertSame([self::JOB => ['processed' => 720, 'failed' => 12, 'crashed' => 2]], $new->outcomes());
        $this->assertSame(14, array_sum(array_column($new->json('queen:failures')['groups'], 'count')));
        $this->assertNoCounterFell($new);
        $this->assertSame(734, $this->assertNoCounterFell($new));
        $this->assertSame([[], []], [Jobs::logged($old), Jobs::logged($new)]);
        $this->assertReleasedCommandsWork($old);
    }

    #[DataProvider('fleets')]
    public function testTheOldCheckSeesANewWorkerAndMissesItOnceItIsGone(string $store, bool $onOneHost): void
    {
        $receivers = new Receivers();
        $env = [...$receivers->env, 'QUEEN_WAIT_THRESHOLD' => 9000, 'QUEEN_MONITOR_ALERT_FAILURES' => 0];
        [$old, $new] = $this->deployments($store, $onOneHost, $env);
        $this->dispatch($old, ['succeed' => 1]);
        $old->work()->succeeded();
        $this->dispatch($new, ['hold' => 1, 'succeed' => 1]);
        $worker = $new->start('queue:work', '--timeout=0', '--max-jobs=1');
        $this->eventually(static fn() => ($new->json('queen:workers')['workers'][0]['job'] ?? null) !== null);
        $new->run('DB::table("jobs")->update(["available_at" => time() - 600])');

        $old->artisan('queen:check-waits')->succeeded();
        $this->assertSame([], $receivers->titles('mail'));

        $new->write('storage/let-go', '');
        $worker->wait()->succeeded();
        $old->artisan('queen:check-waits')->succeeded();
        $this->assertSame(['No worker serves database:default'], $receivers->titles('mail'));
    }
}
