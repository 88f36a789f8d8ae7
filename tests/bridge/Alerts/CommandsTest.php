<?php

declare(strict_types=1);

namespace Tests\Bridge\Alerts;

final class CommandsTest extends AlertTestCase
{
    public function testAnIncidentIsSilencedAcknowledgedAndRemembered(): void
    {
        $app = $this->alerting(['QUEEN_MONITOR_ALERT_NO_WORKERS_SECONDS' => 0]);
        $this->backlog($app, ['default' => 600]);
        $this->assertStringContainsString('Give a reason', $app->artisan('queen:silence', '--queue=default')->text());

        $made = $app->json('queen:silence', '--queue=default', '--for=2 hours', "--reason=<error>Moving\e[2J")['made'];
        $this->check($app);
        $this->assertTold([]);
        $this->assertStringContainsString('<error>Moving [2J', $app->artisan('queen:silence')->output());
        $this->assertStringContainsString('silenced', $app->artisan('queen:alerts')->output());

        $this->assertSame([], $app->json('queen:silence', "--end={$made}")['silences']);
        $this->check($app);
        $id = $app->json('queen:alerts')['open'][0]['id'];
        $this->assertSame(1, $app->artisan('queen:alerts', 'acknowledge', 'nothing')->exitCode);
        $this->assertStringContainsString(
            'acknowledged by',
            $app->artisan('queen:alerts', 'acknowledge', $id)->output(),
        );
        $this->check($app, minutesOn: 10);
        $this->assertTold(['Long wait on database:default']);

        $app->work();
        $this->check($app, minutesOn: 11);
        $listing = $app->json('queen:alerts');
        $this->assertSame([[], ['recovered']], [$listing['open'], array_column($listing['history'], 'ending')]);
    }
}
