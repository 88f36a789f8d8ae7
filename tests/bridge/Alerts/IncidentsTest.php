<?php

declare(strict_types=1);

namespace Tests\Bridge\Alerts;

final class IncidentsTest extends AlertTestCase
{
    public function testDepthOverTheLimitIsToldOnceAndRecoveryCanBeTurnedOff(): void
    {
        $app = $this->alerting([
            'QUEEN_MONITOR_ALERT_DEPTH' => 2,
            'QUEEN_MONITOR_ALERT_RECOVERY' => 'false',
            'QUEEN_WAIT_THRESHOLD' => 9000,
            'QUEEN_MONITOR_ALERT_NO_WORKERS_SECONDS' => 0,
        ]);
        $app->run('App\Failures\Mishap::dispatch(); App\Failures\Mishap::dispatch()');
        $this->check($app);
        $this->assertTold([]);

        $app->run('App\Failures\Mishap::dispatch()');
        $this->check($app);
        $this->check($app, minutesOn: 30);
        $app->work();
        $this->check($app, minutesOn: 31);

        $this->assertTold(['Too many jobs on database:default']);
        $this->assertSame(['QueueDepthExceeded'], $this->events($app));
    }

    public function testTheAlertOnUnreadableQueuesCanBeTurnedOff(): void
    {
        $app = $this->alerting(['QUEEN_MONITOR_ALERT_UNREADABLE_SECONDS' => 'off']);
        $app->run('Schema::drop("jobs")');

        $this->check($app, exitCode: 1);
        $this->check($app, minutesOn: 30, exitCode: 1);

        $this->assertTold([]);
    }

    public function testAMeaninglessAlertSettingFailsTheRun(): void
    {
        $this->check($app = $this->alerting(['QUEEN_TAGS' => 'perhaps']));

        $run = $this->check($app->env(['QUEEN_MONITOR_ALERT_DEPTH' => '10k']), exitCode: 1);

        $this->assertStringContainsString('QUEEN_MONITOR_ALERT_DEPTH is "10k"', $run->text());
    }
}
