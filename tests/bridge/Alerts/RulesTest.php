<?php

declare(strict_types=1);

namespace Tests\Bridge\Alerts;

final class RulesTest extends AlertTestCase
{
    public function testEachQueueGetsItsNarrowestThresholdAndATypoCostsNoOther(): void
    {
        $app = $this->app(['QUEEN_WAIT_THRESHOLD' => 45])->configure('queen-monitor', ['waits' => [
            '*' => 500,
            'database:t-*' => '5 minutes',
            'database:t-big-*' => 200,
            'database:high,default' => '60',
            'database:high' => 10,
            'database:a:b' => 5,
            'bare' => 7,
            'database:off' => 0,
            'database:never' => 'off',
            'database:typo' => -1,
            'database' => 5,
        ]]);
        $this->backlog($app, ['t-1' => 0, 't-big-1' => 0, 'other' => 0]);

        $judgement = $this->judgement($app);

        $this->assertEquals(
            [
                'a:b' => 5,
                'bare' => 7,
                'default' => 60,
                'high' => 10,
                'never' => null,
                'off' => null,
                'other' => 500,
                't-1' => 300,
                't-big-1' => 200,
                'typo' => 500,
            ],
            array_column($judgement['queues'], 'threshold', 'queue'),
        );
        $wrong = array_filter($judgement['findings'], static fn($found) => $found['kind'] === 'configuration');
        $this->assertSame(['waits.database', 'waits.database:typo'], array_column($wrong, 'subject'));
    }

    public function testAnEntryForAnotherQueueIsNoRecoveryAndTheDoctorNamesTheGap(): void
    {
        $app = $this->alerting(['QUEEN_MONITOR_ALERT_NO_WORKERS_SECONDS' => 0]);
        $this->backlog($app, ['default' => 117]);
        $this->check($app);

        $this->check($app->configure('queen-monitor', ['waits' => ['database:mail' => 60]]));

        $this->assertTold(['Long wait on database:default', 'No longer checked: Long wait on database:default']);
        $this->assertSame(['LongWaitDetected', 'AlertNoLongerChecked'], $this->events($app));
        $this->assertStringContainsString(
            'raises no alert on: database:default.',
            $app->artisan('queen:doctor')->text(),
        );
    }

    public function testTheOfficialClientsWaitsAndANegativeThresholdTurnNothingOff(): void
    {
        $app = $this->alerting(['QUEEN_WAIT_THRESHOLD' => -60, 'QUEEN_MONITOR_STORE' => 'sqlite']);
        $app->write('config/queue.php', '<?php return ["connections" => ["queen" => ["driver" => "queen"]]];');
        $app->write('config/queen.php', '<?php return ["waits" => ["queen:default" => 60]];');
        $this->backlog($app, ['default' => 600]);

        $this->assertStringContainsString('QUEEN_WAIT_THRESHOLD is "-60"', $this->check($app, exitCode: 1)->text());
        $this->assertTold(['No worker serves database:default']);
    }
}
