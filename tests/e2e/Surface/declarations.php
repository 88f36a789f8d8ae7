<?php

declare(strict_types=1);

// Prints our functions, constants and methods, whether the module or the stub has declared them.

$lines = [];
foreach (preg_grep('/^queen_/', array_merge(...array_values(get_defined_functions()))) as $name) {
    $function = new ReflectionFunction($name);
    $parameters = array_map(
        static fn($parameter) => (
            "{$parameter->getType()} \${$parameter->name}" . ($parameter->isOptional() ? ' = ?' : '')
        ),
        $function->getParameters(),
    );
    $lines[] = "{$name}(" . implode(', ', $parameters) . "): {$function->getReturnType()}";
}
foreach (preg_grep('/^QUEEN_/', array_keys(get_defined_constants())) as $name) {
    $lines[] = "{$name} = " . json_encode(constant($name));
}
foreach (get_class_methods(QueenMonitorListener::class) as $name) {
    $lines[] = "QueenMonitorListener::{$name}()";
}
sort($lines);

echo implode("\n", $lines);
