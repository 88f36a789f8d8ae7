<?php

declare(strict_types=1);

namespace Tests\Upgrade;

use PHPUnit\Framework\Attributes\DataProviderExternal;
use PHPUnit\Framework\Attributes\Group;
use Tests\Alerts\Receivers;
use Tests\Counting\Jobs;
use Tests\Support\App;
use Tests\Support\Build;
use Tests\Support\Process;
use Tests\Support\Services;
use Tests\Support\Testbed;

/** What the first release stored is imported whole. */
#[Group('release')]
final class StoredDataTest extends UpgradeTestCase
{
    #[DataProviderExternal(Services::class, 'stores')]
    public function testReportsAndCountersGoOnFromWhereTheReleaseLeftThem(string $store): void
    {
        [$old, $new] = $this->deployments($store);
        $old->artisan('queen:tags', 'add', 'customer:42')->succeeded();
        $this->dispatch($old, ['succeed' => 3, 'throw_once' => 1, 'throw' => 1, 'kill' => 1]);
        $old->work('--tries=2');
        $old->work('--tries=2')->succeeded();
        $failed = $old->run('return DB::table("failed_jobs")->value("uuid")');
        $before = $this->reports($old, $failed);
        $this->assertSame(8, $this->assertNoCounterFell($old));

        $this->assertKept($before, $this->reports($new, $failed));
        $this->assertSame(8, $this->assertNoCounterFell($new));

        // The last two are still in the release's spool when the new worker starts.
        $this->dispatch($old, ['succeed' => 1, 'kill' => 1, 'throw_other' => 1]);
        $old->work();
        $new->work()->succeeded();
        $outcomes = ['processed' => 5, 'retried' => 2, 'failed' => 2, 'crashed' => 2];
        $this->assertEquals([self::JOB => $outcomes], $new->outcomes());
        $this->assertSame(11, $this->assertNoCounterFell($new));
        $this->assertSame([], Jobs::logged($new));
    }

    #[DataProviderExternal(Services::class, 'stores')]
    public function testSpoolsThatTheReleaseNeverSentAreCountedOnce(string $store): void
    {
        [$old, $new] = $this->deployments($store);
        $this->dispatch($old, ['succeed' => 1]);
        $old->work()->succeeded();

        // A sealed parcel, more that is pending behind it, journals of single jobs, and a killed attempt.
        $this->duringAnOutage($old, $store, function () use ($old): void {
            foreach ([['succeed' => 10, 'throw' => 1], ['succeed' => 100]] as $jobs) {
                $this->dispatch($old, $jobs);
                $old->work()->succeeded();
            }
            $this->dispatch($old, ['succeed' => 2, 'kill' => 1]);
            array_map(static fn() => $old->artisan('queue:work', '--once'), range(1, 3));
        });
        $this->assertNotSame([], glob("{$old->path}/storage/queen-monitor/*/*.journal"));

        $outcomes = [self::JOB => ['processed' => 113, 'failed' => 1, 'crashed' => 1]];
        $this->assertSame($outcomes, $new->outcomes());
        $this->assertSame(0, $new->json('queen:jobs')['dropped']);
        $this->assertEqualsCanonicalizing(
            ['exception', 'killed'],
            array_column($new->json('queen:failures')['groups'], 'cause'),
        );
        $this->assertSame([], glob("{$old->path}/storage/queen-monitor/*/*.journal"));
        $this->assertSame($outcomes, $new->outcomes());
    }

    #[DataProviderExternal(Services::class, 'stores')]
    public function testAnOpenAlertIsNotToldAgainAndItsRecoveryIs(string $store): void
    {
        $receivers = new Receivers();
        $env = [...$receivers->env, 'QUEEN_WAIT_THRESHOLD' => 9000];
        [$old, $new] = $this->deployments($store, env: $env);
        $this->dispatch($old, ['throw' => 1]);
        $this->dispatch($old, ['succeed' => 1]);
        $old->work()->succeeded();
        $this->dispatch($old, ['succeed' => 1]);
        $old->run('DB::table("jobs")->update(["available_at" => time() - 600])');
        $old->artisan('queen:check-waits')->succeeded();
        $told = $receivers->titles('mail');
        $this->assertCount(2, $told);
        $this->assertContains('No worker serves database:default', $told);

        $new->artisan('queen:check-waits')->succeeded();
        $this->assertSame($told, $receivers->titles('mail'));

        $new->start('queue:work', '--sleep=0.1');
        $this->eventually(static fn() => ($new->outcomes()[self::JOB]['processed'] ?? 0) === 2);
        $new->artisan('queen:check-waits')->succeeded();
        $this->assertCount(3, $receivers->titles('mail'));
        $this->assertStringStartsWith('Recovered', $receivers->titles('mail')[2]);
    }

    #[DataProviderExternal(Services::class, 'stores')]
    public function testHostsThatImportAtOnceBesideTheLastReleaseAndALastOldWorkerCountEachAttemptOnce(string $store): void
    {
        [$old, $new] = $this->deployments($store);
        $last = new App(build: Build::Last);
        copy("{$new->path}/.env", "{$last->path}/.env");
        $worker = $old->start('queue:work', '--sleep=0.1');
        $this->assertNoCounterFell($last);

        foreach (range(1, 3) as $_) {
            $this->dispatch($old, ['succeed' => 50, 'throw' => 2]);
            $this->eventually(static fn() => $new->run('return DB::table("jobs")->count()') === 0);
            $old->json('queen:jobs');
            $readers = [$new->start('queen:jobs'), $last->start('queen:jobs'), $new->start('queen:failures')];
            array_map(static fn(Process $reader) => $reader->wait()->succeeded(), $readers);
            array_map($this->assertNoCounterFell(...), [$last, $new]);
        }
        $worker->stop();

        foreach ([$last, $new, $last] as $app) {
            $this->assertSame([self::JOB => ['processed' => 150, 'failed' => 6]], $app->outcomes());
            $this->assertSame(6, array_sum(array_column($app->json('queen:failures')['groups'], 'count')));
            $this->assertSame(156, $this->assertNoCounterFell($app));
        }
    }

    private function reports(App $app, string $jobId): array
    {
        $commands = ['jobs', 'jobs --window=24h', 'jobs --window=7d', 'failures', "failures --job={$jobId}"];
        $commands = [...$commands, 'tags list', 'tags show customer:42'];

        return array_map(
            static fn(string $command) => $app->json(...explode(' ', "queen:{$command}")),
            array_combine($commands, $commands),
        );
    }

    private function duringAnOutage(App $app, string $store, callable $work): void
    {
        $file = "{$app->path}/storage/queen-monitor/monitor.sqlite";
        if ($store === 'sqlite') {
            rename($file, "{$file}.away");
            mkdir($file);
            $work();
            rmdir($file);
            rename("{$file}.away", $file);

            return;
        }
        [$before, $port] = [$app->processEnv, Testbed::freePort()];
        $app->processEnv += $store === 'redis' ? ['REDIS_PORT' => $port] : ['QUEEN_URL' => "http://127.0.0.1:{$port}"];
        $work();
        $app->processEnv = $before;
    }
}
