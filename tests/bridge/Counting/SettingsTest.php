<?php

declare(strict_types=1);

namespace Tests\Bridge\Counting;

use Illuminate\Config\Repository;
use PHPUnit\Framework\Attributes\TestWith;
use QueenMonitor\Settings\Schema;
use QueenMonitor\Settings\Settings;
use Tests\Bridge\Support\InOneProcess;
use Tests\Counting\Jobs;
use Tests\Support\Testbed;
use Tests\Support\TestCase;

final class SettingsTest extends TestCase
{
    use InOneProcess;

    #[TestWith(['counting', ['TRUE', ' on ', '1', 1, '"yes"', '', ' ', null], 'true'])]
    #[TestWith(['counting', ['False', '0', 0, 'off', "'no'", "OFF\r", "\u{a0}false", false], 'false'])]
    #[TestWith(['store', ['redis', 'Redis ', '"REDIS"'], 'redis'])]
    #[TestWith(['wait_threshold', [90, '90', ' 090 ', "'90'", '90.0', '90s', '1m30s', '"1.5 Minutes"'], '90'])]
    #[TestWith(['wait_threshold', ['off', 'never', false, '0'], '0'])]
    #[TestWith(['alerts.no_workers_seconds', ['300', '5m', "5\u{a0}minutes\r"], '300'])]
    #[TestWith(['alerts.unreadable_seconds', ['2 min'], '120'])]
    #[TestWith(['shutdown_grace', ['2m'], '120'])]
    #[TestWith(['notifications.throttle_minutes', ['90', '90m', '1h30m'], '90'])]
    #[TestWith(['notifications.throttle_minutes', ['30s', 0.5], '0.5'])]
    #[TestWith(['tags.retention_minutes', [2880, '2 days'], '2880'])]
    #[TestWith(['history.days', [14, '14d', '2 weeks', '“336h”'], '14'])]
    #[TestWith(['history.failure_days', ['3 months'], '93'])]
    #[TestWith([
        'dashboard.domain',
        ['ops.example.com', 'ops.example.com:8443', 'https://ops.example.com/'],
        'ops.example.com',
    ])]
    #[TestWith(['alerts.failures', ['off', false, '0'], '0'])]
    #[TestWith(['notifications.mail', [false, '', '""'], '(not set)'])]
    #[TestWith(['release', ['v1.2 beta', " v1.2 beta\r", '"v1.2 beta"'], 'v1.2 beta'])]
    #[TestWith(['release', [0, '0'], '0'])]
    #[TestWith(['release', [false, ''], '(not set)'])]
    #[TestWith([
        'queue_groups',
        [
            'tenant-*,mail-*',
            ' tenant-* , mail-*,',
            'tenant-*;mail-*;tenant-*',
            "tenant-*\nmail-*",
            '["tenant-*", "mail-*"]',
            '“tenant-*”,“mail-*”',
            ['tenant-*', 'mail-*'],
        ],
        'tenant-*,mail-*',
    ])]
    #[TestWith(['queue_groups', [false, '', '[]'], '(not set)'])]
    public function testValuesWorkAsPeopleTypeThem(string $key, array $spellings, string $meaning): void
    {
        foreach ($spellings as $typed) {
            $settings = $this->settings($key, $typed);

            $this->assertSame([[], $meaning], [$settings->problems(), $settings->inForce()[Schema::SETTINGS[$key][0]]]);
        }
    }

    #[TestWith([
        'store',
        'mysql',
        'QUEEN_MONITOR_STORE is "mysql", but must be sqlite, queen, redis or database. What needs it waits in the spool until it is corrected.',
    ])]
    #[TestWith([
        'wait_threshold',
        '500ms',
        'QUEEN_WAIT_THRESHOLD is "500ms", but must be a number of seconds, a duration such as 90s or "5 minutes", or 0 for off. Using 60.',
    ])]
    #[TestWith([
        'history.days',
        '6m',
        'QUEEN_MONITOR_HISTORY_DAYS is "6m", but must be a number of days, 1 or more, or a duration such as 36h or "2 weeks". Using 7.',
    ])]
    public function testAMeaninglessValueIsNamed(string $key, string $typed, string $problem): void
    {
        $this->assertSame([$problem], $this->settings($key, $typed)->problems());
    }

    #[TestWith(['$(git rev-parse HEAD)'])]
    #[TestWith(['${GIT_SHA}'])]
    #[TestWith(['{{ commit }}'])]
    #[TestWith(["abc\ndef"])]
    #[TestWith(["caf\xe9"])]
    #[TestWith(['12345678901234567890123456789012345678901234567890123456789012345'])]
    public function testAMeaninglessReleaseIsNamedOnOneLine(string $typed): void
    {
        $settings = $this->settings('release', $typed);

        $this->assertNull($settings->string('release'));
        $this->assertMatchesRegularExpression(
            '/^QUEEN_MONITOR_RELEASE is ".*", but must be .*$/Du',
            implode($settings->problems()),
        );
    }

    #[TestWith(['mail', 'a name with a *'])]
    #[TestWith(['mail-.*', 'only wildcard'])]
    #[TestWith(['^mail-*', 'only wildcard'])]
    #[TestWith(['mail-?', 'only wildcard'])]
    #[TestWith(['redis:mail-*', 'without its connection'])]
    public function testAMeaninglessPatternIsNamedAndTheOthersApply(string $typed, string $expectation): void
    {
        $settings = $this->settings('queue_groups', "tenant.*,{$typed},{shop}:*");

        $this->assertSame(['tenant.*', '{shop}:*'], $settings->queueGroups()->valid);
        $this->assertCount(1, $settings->problems());
        $this->assertStringStartsWith("QUEEN_MONITOR_QUEUE_GROUPS has \"{$typed}\"", $settings->problems()[0]);
        $this->assertStringContainsString($expectation, $settings->problems()[0]);
    }

    public function testEverySettingIsInTheConfigFile(): void
    {
        $variables = array_column(Schema::SETTINGS, 0);
        preg_match_all(
            "/env\\('(QUEEN_\\w+)'/",
            file_get_contents(Testbed::root() . '/laravel-bridge/config/queen-monitor.php'),
            $read,
        );

        $this->assertEqualsCanonicalizing($variables, $read[1]);
    }

    public function testCountingCanBeTurnedOffAlsoThroughCachedConfig(): void
    {
        $app = $this->app(['QUEEN_JOB_METRICS' => ' Off ']);
        $class = Jobs::write($app, 'Noting', '$this->note("ran");');
        $app->artisan('config:cache')->succeeded();
        $app->run("{$class}::dispatch()");

        $app->work();

        $this->assertSame("ran\n", $app->read('storage/notes'));
        $this->assertDirectoryDoesNotExist("{$app->path}/storage/queen-monitor");
        $this->assertStringContainsString('Counting is off', $app->artisan('queen:jobs')->output());
    }

    public function testTheTableShowsNamesAsTextAndRefusesAnUnknownWindow(): void
    {
        $app = $this->app();
        $app->run('Queue::pushRaw(json_encode(["job" => "<error>A\e[2J</error>@handle", "data" => []]))');
        $app->work();

        $this->assertMatchesRegularExpression(
            '~\| <error>A \[2J</error> \|(\s+0 \|){3}\s+1 \|~',
            $app->artisan('queen:jobs', '--window=24H')->output(),
        );
        $refused = $app->artisan('queen:jobs', '--window=2h');
        $this->assertSame([1, "--window is \"2h\", but must be 1h, 6h, 24h, 7d or 30d.\n"], [
            $refused->exitCode,
            $refused->errors(),
        ]);
    }

    private function settings(string $key, mixed $value): Settings
    {
        $config = new Repository(['queue' => ['connections' => ['redis' => []]]]);
        $config->set("queen-monitor.{$key}", $value);

        return new Settings($config);
    }
}
