<?php

declare(strict_types=1);

namespace Tests\Bridge\Alerts;

final class LongWaitTest extends AlertTestCase
{
    private const RECOVERED = 'Recovered: database:default has no jobs waiting without a worker';

    public function testAQueueThatNeverHadAWorkerGivesOneAlertEachWindowAndOneRecovery(): void
    {
        $app = $this->alerting();
        $this->assertStringContainsString('Nothing to report', $this->check($app)->output());
        $this->backlog($app, ['default' => 600]);

        $this->check($app);
        $this->check($app, minutesOn: 2);
        $this->assertTold([self::UNSERVED]);
        $mail = $this->receivers->received('mail')[0];
        $this->assertSame(['ops@example.com', 'dev@example.com'], $mail['to']);
        $this->assertStringContainsString('No live worker serves this queue', $mail['text']);
        $this->assertEqualsCanonicalizing(['LongWaitDetected', 'QueueHasNoWorkers'], $this->events($app));
        $this->assertCount(1, $waits = $this->waits($app));
        $this->assertSame(['database', 'default', '', $waits[0]['seconds'], 60], array_values($waits[0]));
        $this->assertEqualsWithDelta(630, $waits[0]['seconds'], 30);
        $this->assertSame(['no_workers', 'long_wait'], array_column($open = $this->openAlerts($app), 'kind'));

        $this->check($app, minutesOn: 6);
        $this->assertTold([self::UNSERVED, self::UNSERVED]);
        $this->assertSame($open[0]['since'], $this->openAlerts($app)[0]['since']);

        $app->work();
        $this->check($app, minutesOn: 7);
        $this->check($app, minutesOn: 7);
        $this->assertTold([self::UNSERVED, self::UNSERVED, self::RECOVERED]);
        $this->assertSame([], $this->openAlerts($app));

        $this->backlog($app, ['default' => 600]);
        $this->check($app, minutesOn: 8);
        $this->assertCount(3, $this->receivers->received('mail'), 'A wait that comes and goes is still throttled.');
    }

    public function testEachQueueHasItsOwnThresholdAndFaultsHideNoOtherQueue(): void
    {
        $app = $this->alerting(['QUEEN_MONITOR_ALERT_NO_WORKERS_SECONDS' => 0]);
        $app->write('config/queen.php', '<?php return ["waits" => [
            "database:high,default" => 100, "database:slow" => "5000", "database:typo" => "soon", "nowhere:mail" => 1,
        ]];');
        $this->backlog($app, ['high' => 200, 'default' => 0, 'slow' => 1000]);

        $output = $this->check($app, exitCode: 1)->text();

        $this->assertTold(['Long wait on database:high']);
        $this->assertStringContainsString('[database:typo]', $output);
        $this->assertStringContainsString('nowhere:mail could not be measured', $output);
    }

    public function testAQueueThatCannotBeMeasuredHasNotRecovered(): void
    {
        $app = $this->alerting();
        $this->backlog($app, ['reports' => 600]);
        $this->check($app);
        $app->run('Schema::drop("jobs")');

        $this->check($app, exitCode: 1);

        $this->assertTold(['No worker serves database:reports']);
    }

    public function testAQueuedListenerTypedOnTheOfficialEventRuns(): void
    {
        $app = $this->alerting(listener: 'RecordWaitLater');
        $this->backlog($app, ['default' => 600]);

        $this->check($app);
        $app->work('--queue=listeners');

        $this->assertSame(['default'], array_column($this->waits($app), 'queue'));
    }
}
