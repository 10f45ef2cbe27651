BUILD ?= build
CFLAGS ?= -O2 -g
override CFLAGS += -std=c17 -Wall -Wextra
override CPPFLAGS += -I. -I$(BUILD) -D_POSIX_C_SOURCE=200809L -MMD -MP

$(BUILD)/%.o: %.c
	@mkdir -p $(@D)
	$(CC) $(CPPFLAGS) $(CFLAGS) -c $< -o $@
