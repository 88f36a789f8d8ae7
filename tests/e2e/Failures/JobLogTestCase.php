<?php

declare(strict_types=1);

namespace Tests\Failures;

use Tests\Support\App;
use Tests\Support\TestCase;

abstract class JobLogTestCase extends TestCase
{
    protected function logging(?string $channel): App
    {
        return $this->app(['QUEEN_MONITOR_LOG_CHANNEL' => $channel])->write('config/logging.php', '<?php return ["channels" => [
            "jobs" => ["driver" => "single", "path" => storage_path("jobs.log"), "formatter" => Monolog\Formatter\JsonFormatter::class],
            "broken" => ["driver" => "single", "path" => storage_path("logs")],
        ]];');
    }
}
