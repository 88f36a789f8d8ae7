<?php

declare(strict_types=1);

namespace Tests\Alerts;

final class FailureAlertsTest extends AlertTestCase
{
    public function testTwoThousandFailuresGiveOneMessageAndMoreOfTheSameNone(): void
    {
        $app = $this->alerting(['LOG_CHANNEL' => 'null', 'QUEUE_FAILED_DRIVER' => 'null']);
        $app->run(
            'Queue::bulk(array_map(fn ($n) => new App\Failures\Mishap("throw", "Invoice $n is gone"), range(1, 2000)))',
        );
        $app->work('--quiet');

        $this->check($app);
        $this->assertTold($told = ['100% of App\Failures\Mishap jobs fail, with a new error']);
        $this->assertMatchesRegularExpression(
            '~2,000 x App.Failures.Mishap: RuntimeException \(new\)\s+Invoice … is gone\s+at app/Failures/Mishap.php:\d+~',
            $this->receivers->received('mail')[0]['text'],
        );
        $this->assertSame(['failure_rate'], array_column($app->json('queen:alerts')['open'], 'kind'));

        $this->failOne($app, 'new App\Failures\Mishap("throw")');
        $this->check($app, minutesOn: 1);
        $this->assertCount(1, $this->receivers->received('mail'));

        $this->check($app, minutesOn: 6);
        $this->check($app, minutesOn: 20);
        $this->assertTold($told);
        $this->assertEqualsCanonicalizing(['FailureRateExceeded', 'ClassFailing', 'JobsFailing'], $this->events($app));
    }

    public function testAJobThatRunsOutOfMemoryWithoutEndIsCountedAndCalledPoison(): void
    {
        $app = $this->alerting([
            'DB_QUEUE_RETRY_AFTER' => 0,
            'QUEEN_WAIT_THRESHOLD' => 9000,
            'QUEEN_MONITOR_ALERT_NO_WORKERS_SECONDS' => 0,
        ]);
        $app->run('App\Failures\Mishap::dispatch("memory")');
        $app->work('--tries=0');
        $app->work('--tries=0');
        $this->check($app);
        $this->assertTold($told = ['New error in App\Failures\Mishap: out of memory']);

        $app->work('--tries=0');
        $this->check($app);
        $this->check($app);
        $this->assertTold($told = [...$told, 'App\Failures\Mishap keeps killing workers']);
        $this->assertMatchesRegularExpression('/3 workers have died under job \S+: out of memory/', $this->lastMail());
        $this->assertSame(['App\Failures\Mishap' => ['crashed' => 3]], $app->outcomes());

        $app->work('--tries=1');
        $this->check($app->env(['QUEEN_MONITOR_ALERT_FAILURES' => 0]));
        $this->assertTold([...$told, 'Recovered: App\Failures\Mishap has stopped killing workers']);
        $this->assertSame(['JobsFailing', 'PoisonJobDetected', 'AlertRecovered'], $this->events($app));
    }

    public function testAPoisonJobThatIsClearedAwayHasRecovered(): void
    {
        $app = $this->alerting([
            'DB_QUEUE_RETRY_AFTER' => 0,
            'QUEEN_MONITOR_ALERT_POISON_CRASHES' => 2,
            'QUEEN_MONITOR_ALERT_FAILURES' => 0,
        ]);
        $app->run('App\Failures\Mishap::dispatch("kill")');
        $app->work('--tries=0');
        $app->work('--tries=0');
        $this->check($app);

        $app->artisan('queue:clear')->succeeded();
        $this->check($app);

        $this->assertSame(['PoisonJobDetected', 'AlertRecovered'], $this->events($app));
    }
}
