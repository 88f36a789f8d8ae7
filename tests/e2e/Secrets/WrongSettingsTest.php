<?php

declare(strict_types=1);

namespace Tests\Secrets;

use PHPUnit\Framework\Attributes\TestWith;
use Tests\Support\Testbed;

final class WrongSettingsTest extends SecretsTestCase
{
    #[TestWith([true], 'with the extension')]
    #[TestWith([false], 'without it')]
    public function testAnAddressInTheWrongSettingIsNotPrintedAnywhere(bool $hasExtension): void
    {
        $closed = '127.0.0.1:' . Testbed::freePort();
        $app = $this->app([
            'QUEEN_MONITOR_LOG_CHANNEL' => "http://{$closed}/logs/planted",
            'QUEEN_MONITOR_HOSTNAME' => "redis://:planted@{$closed}",
            'QUEEN_MONITOR_RELEASE' => "http://app:planted@{$closed}",
            'QUEEN_MONITOR_HISTORY_DAYS' => 'sk_live_planted123',
            'QUEEN_NOTIFY_MAIL' => "http://{$closed}/services/T0/B0/planted",
            'QUEEN_METRICS_ENABLED' => 'true',
            'QUEEN_METRICS_TOKEN' => self::METRICS_TOKEN,
        ]);
        if (!$hasExtension) {
            $app->phpOptions = ['-n'];
        }
        $this->assertSame($hasExtension, $app->run('return extension_loaded("queen_monitor")'));
        self::ship($app);
        $app->env(['REDIS_HOST' => "redis://:planted@{$closed}", 'CACHE_STORE' => "redis://app:planted@{$closed}"]);

        $output = $this->printed($app, ['queen:check', 'queen:status', 'queen:doctor', 'queen:queues', 'queen:locks']);
        $output['about'] = $app->artisan('about', '--only=queen_monitor')->succeeded()->text();
        $output += $this->served($app);

        $this->assertNothingPlantedIn([...$output, ...$this->stored($app)]);
        $this->assertStringContainsString('QUEEN_MONITOR_LOG_CHANNEL is "http://[hidden]"', $output['queen:doctor -v']);
        $this->assertStringContainsString('QUEEN_NOTIFY_MAIL takes addresses', $output['queen:doctor -v']);
    }
}
