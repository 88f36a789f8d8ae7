<?php

declare(strict_types=1);

namespace Tests\Alerts;

use PHPUnit\Framework\Attributes\Group;
use Tests\Support\Services;
use Tests\Support\Testbed;

/** Cases in which a monitor is easily green, or quiet, or blames the wrong thing. */
final class VerdictsTest extends AlertTestCase
{
    public function testAMistypedRedisQueueBesideAHealthyOneHasNoWorker(): void
    {
        $app = $this->alerting([...Services::redisQueueEnv(), 'QUEEN_WAIT_THRESHOLD' => 9000]);
        $app->start('queue:work', '--sleep=0.1');
        $this->eventually(fn() => $this->judgement($app)['verdict'] === 'healthy');

        $app->run('Queue::bulk(array_fill(0, 500, new App\Queues\Chore), "", "emials")');
        $this->check($app, minutesOn: 2);

        $judgement = $this->judgement($app);
        ['queue' => $queue, 'pending' => $pending, 'state' => $state] = $judgement['queues'][0];
        $this->assertSame(['attention', 'emials', 500, 'no_worker'], [$judgement['verdict'], $queue, $pending, $state]);
        $this->assertTold(['No worker serves redis:emials']);
    }

    public function testABacklogAfter240WorkedQueuesStaysOpenWhenItsWorkerStops(): void
    {
        $app = $this->alerting();
        $app->work('--queue=' . implode(',', array_map(static fn($n) => "a{$n}", range(1, 240))))->succeeded();
        $app->run('
            Queue::pushOn("late", new App\Failures\Mishap("hold"));
            Queue::bulk(array_fill(0, 493, new App\Queues\Chore), "", "late");
            DB::table("jobs")->update(["available_at" => time() - 600])');
        $worker = $this->holdingWorker($app, '--queue=late', '--max-jobs=1');
        $this->check($app);

        $app->write('storage/let-go', '');
        $worker->wait()->succeeded();
        $this->check($app, minutesOn: 1);

        $this->assertTold(['Long wait on database:late']);
        $this->assertSame('attention', $this->judgement($app)['verdict']);
        $this->assertSame(['no_worker', 'no_worker'], array_column($this->openAlerts($app), 'cause'));
    }

    public function testAProbeThatFailsEndsNothingAndHoldsUpNoOtherRecovery(): void
    {
        $app = $this->alerting([...Services::redisQueueEnv(), 'QUEEN_MONITOR_ALERT_NO_WORKERS_SECONDS' => 0]);
        $app->run('foreach (["mail", "mail-bulk"] as $queue) Queue::pushOn($queue, new App\Queues\Chore)');
        $this->check($app, minutesOn: 10);

        $app->work('--queue=mail-bulk')->succeeded();
        $app->run('Illuminate\Support\Facades\Redis::set("queues:mail:delayed", "no sorted set")');
        $this->check($app, minutesOn: 10, exitCode: 1);

        $this->assertTold(['Long wait on 2 queues', 'Recovered: the wait on redis:mail-bulk is under its threshold']);
        $this->assertSame(['redis:mail' => false], array_column($this->openAlerts($app), 'measured', 'subject'));
        $this->assertSame('unknown', $this->judgement($app)['verdict']);
    }

    public function testMaintenanceModeIsTheCauseAndADrainedBacklogNeedsNoCheckToBeHealthy(): void
    {
        $app = $this->alerting();
        $app->artisan('down')->succeeded();
        $this->backlog($app, ['default' => 600]);
        $app->start('queue:work', '--sleep=1');
        $this->eventually(fn() => $this->judgement($app)['queues'][0]['workers'] === 1);

        $this->check($app);
        $this->assertSame('maintenance', $this->judgement($app)['queues'][0]['state']);
        $this->assertMatchesRegularExpression(
            '/in maintenance mode.*php artisan up/s',
            $this->receivers->received('mail')[0]['text'],
        );

        $app->artisan('up')->succeeded();
        $this->eventually(fn() => $this->judgement($app)['verdict'] === 'healthy');
        $this->assertSame([], $this->judgement($app)['findings']);
    }

    public function testAWorkerThatCannotKeepUpIsTooFewAlsoBetweenTwoJobs(): void
    {
        $app = $this->alerting();
        $app->run('
            Queue::push(new App\Queues\Chore);
            DB::statement("with recursive n(i) as (select 1 union all select i + 1 from n where i < 45000)
                insert into jobs (queue, payload, attempts, available_at, created_at)
                select queue, payload, 0, available_at - 600, created_at from jobs, n")');
        $app->start('queue:work', '--rest=600', '--timeout=0');
        $this->eventually(static fn() => ($app->json('queen:workers')['workers'][0]['attempts'] ?? 0) === 1);

        $this->check($app);

        $said = 'Pending: 45,000. Running: 0. Workers: 1. More App\Queues\Chore jobs wait than ran in the last hour';
        $this->assertStringContainsString($said, $this->lastMail());
        $this->assertStringContainsString($said, $app->artisan('queen:doctor')->output());
    }

    #[Group('release')]
    public function testAFewJobsBehindABlockedOneNameIt(): void
    {
        $app = $this->alerting();
        $app->run('App\Failures\Mishap::dispatch("hold")');
        $worker = $this->holdingWorker($app);
        $this->backlog($app, ['default' => 600]);
        $this->eventually(fn() => $this->judgement($app)['findings'][0]['cause'] === 'stuck');

        $this->check($app);

        $said = "/The only worker has been in App.Failures.Mishap for \\d+ s \\(pid {$worker->pid} /";
        $this->assertMatchesRegularExpression($said, $this->lastMail());
        $this->assertMatchesRegularExpression($said, $app->artisan('queen:doctor')->output());
    }

    public function testWorkersThatKeepStoppingForMemoryAreNamed(): void
    {
        $app = $this->alerting();
        $app->run('Queue::bulk(array_fill(0, 9, new App\Queues\Chore))');
        foreach (range(1, 5) as $_) {
            $this->assertSame(12, $app->work('--memory=1')->exitCode);
        }
        $this->backlog($app, ['default' => 600]);

        $this->check($app);

        $this->assertContains('restarting_workers', array_column($this->judgement($app)['findings'], 'kind'));
        $this->assertMatchesRegularExpression('/keep restarting: 5 .*--memory/', $this->lastMail());
    }

    public function testARedisThatIsGivenUpIsForgottenByTheCureAsPrinted(): void
    {
        $redis = $this->ownRedis($port = Testbed::freePort());
        $app = $this->alerting(['QUEUE_CONNECTION' => 'redis', 'REDIS_PORT' => $port]);
        $app->work()->succeeded();
        $redis->kill();
        $app->env(['QUEUE_CONNECTION' => 'database'])->start('queue:work', '--sleep=0.1');
        $this->check($app, exitCode: 1);
        $this->check($app, minutesOn: 2, exitCode: 1);

        $this->assertSame(1, preg_match('/php artisan (queen:prune) (\S+)/', $this->lastMail(), $cure));
        $app->artisan($cure[1], $cure[2], '--force')->succeeded();
        $this->check($app, minutesOn: 3);

        $this->assertTold([$down = 'Queues of the redis connection cannot be read', "No longer checked: {$down}"]);
        $this->eventually(fn() => $this->judgement($app)['verdict'] === 'healthy');
    }
}
